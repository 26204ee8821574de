workflow:
  as: ocp-repro-agent
  documentation: Installs a dev-scripts cluster with MCE, assisted-service and four
    spare virtual hosts, and runs the cases that REPRO_FOCUS names on it.
  steps:
    allow_best_effort_post_steps: true
    env:
      CLUSTERTYPE: host_384gb_el9
      DEVSCRIPTS_CONFIG: |
        IP_STACK=v4
        NETWORK_TYPE=OVNKubernetes
        NUM_EXTRA_WORKERS=4
        NUM_WORKERS=3
        MASTER_MEMORY=32768
        WORKER_MEMORY=32768
        WORKER_VCPU=16
        VM_EXTRADISKS=true
        VM_EXTRADISKS_LIST=vda
        VM_EXTRADISKS_SIZE=500G
        PROVISIONING_NETWORK_PROFILE=Disabled
        REDFISH_EMULATOR_IGNORE_BOOT_DEVICE=True
      LVM_OPERATOR_SUB_SOURCE: lvm-catalogsource
    post:
    - ref: ocp-repro-cleanup
    - chain: baremetalds-ofcir-post
    pre:
    - chain: baremetalds-ofcir-pre
    - ref: lvms-catalogsource
    - ref: operatorhub-subscribe-lvm-operator
    - ref: hypershift-mce-agent-lvm
    - ref: hypershift-mce-install
    - ref: hypershift-mce-conf-os-images
    - ref: hypershift-mce-agent-create-agentserviceconfig
    - ref: ocp-repro-hosts
    test:
    - ref: ocp-repro-run
