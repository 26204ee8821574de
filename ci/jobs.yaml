# What make generate needs beside the bug records and the list of releases. See docs/prow.md.
org: ocp-repro
repo: ocp-repro
branch: main

buildRoot: {namespace: openshift, name: release, tag: rhel-9-release-golang-1.26-openshift-5.0}

# The images that the borrowed steps run in. STREAM becomes the release, such as 4.21.
baseImages:
  dev-scripts: {namespace: ocp-kni, name: test, tag: dev-scripts}
  hypershift-operator: {namespace: hypershift, name: hypershift-operator, tag: latest}
  upi-installer: {namespace: ocp, name: STREAM, tag: upi-installer}

# The MCE that a hub of each release gets.
mce: {"4.18": "2.8", "4.19": "2.9", "4.20": "2.10", "4.21": "2.11", "4.22": "2.17"}

# One hub for each topology that a bug.yaml names.
hubs:
  bare:
    about: an API server alone, which only the lab has, so its bugs are in the daily job

  hive:
    job: aws-ovn-hive
    about: an AWS cluster with MCE, which includes Hive
    interval: 168h
    profile: aws-2
    pre: [chain: ipi-aws-pre, ref: hypershift-mce-install]
    post: [chain: ipi-aws-post]
    env:
      REPRO_BASE_DOMAIN: origin-ci-int-aws.dev.rhcloud.com

  hypershift-aws:
    job: aws-ovn-hypershift
    about: an AWS cluster with MCE, which includes the HyperShift operator
    interval: 72h
    profile: aws-2
    pre: [chain: ipi-aws-pre, ref: hypershift-mce-install]
    post: [chain: ipi-aws-post]
    env:
      REPRO_BASE_DOMAIN: origin-ci-int-aws.dev.rhcloud.com
      # Set this to a role in the profile's account before the job first runs.
      REPRO_AWS_ROLE_ARN: ""
      REPRO_AWS_LOSE_MANAGEMENT_NODE: "true"

  kubevirt:
    job: aws-ovn-kubevirt
    about: an AWS cluster with a metal worker, OpenShift Virtualization and the HyperShift operator
    interval: 168h
    profile: aws-2
    pre: [chain: ipi-aws-pre, ref: hypershift-kubevirt-install, ref: hypershift-install]
    post: [chain: ipi-aws-post]
    env:
      CNV_SUBSCRIPTION_SOURCE: redhat-operators
      COMPUTE_NODE_REPLICAS: "1"
      COMPUTE_NODE_TYPE: c5n.metal
      ZONES_COUNT: "3"

  agent:
    job: metal-ovn-agent
    about: a dev-scripts cluster with MCE, assisted-service and four spare virtual hosts
    interval: 168h
    profile: equinix-ocp-hcp
    pre:
      - chain: baremetalds-ofcir-pre
      - chain: hypershift-mce-agent-lvm
      - ref: hypershift-mce-install
      - ref: hypershift-mce-agent-create-agentserviceconfig
      - ref: ocp-repro-hosts
    post: [chain: baremetalds-ofcir-post]
    env:
      CLUSTERTYPE: host_384gb_el9
      LVM_OPERATOR_SUB_SOURCE: lvm-catalogsource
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
