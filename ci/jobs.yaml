# What make generate needs beside the bug records and the list of releases. See docs/prow.md.
org: ocp-repro
repo: ocp-repro
branch: main

buildRoot: {namespace: openshift, name: release, tag: rhel-9-release-golang-1.26-openshift-5.0}

# Below, $MCE and $OCM stand for the MCE of each $STREAM and for that MCE's image stream. They follow the agent
# provider's branches. To give a stream's live hubs another MCE, add it here, as in "4.18": {mce: "2.9", ocm: ocm-2.14}.
streams: {}

# The images that the borrowed steps run in.
baseImages:
  assisted-service-scripts: {namespace: edge-infrastructure, name: $OCM, tag: assisted-service-scripts}
  dev-scripts: {namespace: ocp-kni, name: test, tag: dev-scripts}
  # The suite's image takes its hypershift CLI from this one too.
  hypershift-operator: {namespace: hypershift, name: hypershift-operator, tag: latest}
  upi-installer: {namespace: ocp, name: $STREAM, tag: upi-installer}

# For the daily jobs: the image that openshift/release publishes from each branch of a component that no payload has.
# The component declares which stream a branch is for, and the version that it ships as.
branchImages:
  agent-provider:
    release-ocm-2.13: {namespace: edge-infrastructure, name: ocm-2.13, tag: cluster-api-provider-agent}
    release-ocm-2.14: {namespace: edge-infrastructure, name: ocm-2.14, tag: cluster-api-provider-agent}
    release-ocm-2.15: {namespace: edge-infrastructure, name: ocm-2.15, tag: cluster-api-provider-agent}
    release-ocm-2.16: {namespace: edge-infrastructure, name: ocm-2.16, tag: cluster-api-provider-agent}
    release-ocm-2.17: {namespace: edge-infrastructure, name: ocm-2.17, tag: cluster-api-provider-agent}
    master: {namespace: edge-infrastructure, name: backplane-5.1, tag: cluster-api-provider-agent}
  hive:
    master: {namespace: openshift, name: hive-v4.0, tag: hive}
  hypershift-operator:
    # This branch promotes only the payload's image, which lacks the operator.
    release-4.18: null
    release-4.19: {namespace: hypershift, name: hypershift-operator, tag: "4.19"}
    release-4.20: {namespace: hypershift, name: hypershift-operator, tag: "4.20"}
    release-4.21: {namespace: hypershift, name: hypershift-operator, tag: "4.21"}
    release-4.22: {namespace: hypershift, name: hypershift-operator, tag: "4.22"}
    main: {namespace: hypershift, name: hypershift-operator, tag: latest}

# One hub for each topology that a bug.yaml names.
hubs:
  bare:
    about: an API server alone, which only the lab has, so its bugs are in the daily jobs

  hive:
    job: aws-ovn-hive
    about: an AWS cluster with MCE, which includes Hive
    interval: 168h
    profile: openshift-org-aws
    pre: [chain: ipi-aws-pre, ref: hypershift-mce-install]
    post: [chain: ipi-aws-post]
    env:
      MCE_VERSION: $MCE

  hypershift-aws:
    job: aws-ovn-hypershift
    about: an AWS cluster with MCE, which includes the HyperShift operator
    interval: 72h
    profile: openshift-org-aws
    pre: [chain: ipi-aws-pre, ref: hypershift-mce-install, ref: ocp-repro-bucket]
    post: [chain: ipi-aws-post]
    env:
      MCE_VERSION: $MCE
      # Each of the profile's accounts needs a role of this name, and an OIDC bucket.
      REPRO_AWS_ROLE_ARN: ocp-repro-cli
      REPRO_AWS_LOSE_MANAGEMENT_NODE: "true"

  kubevirt:
    job: aws-ovn-kubevirt
    about: an AWS cluster with a metal worker, OpenShift Virtualization and the HyperShift operator
    interval: 168h
    profile: openshift-org-aws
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
    capabilities: [intranet]
    pre:
      - chain: baremetalds-ofcir-pre
      - ref: lvms-catalogsource
      - ref: operatorhub-subscribe-lvm-operator
      - ref: hypershift-mce-agent-lvm
      - ref: hypershift-mce-install
      - ref: hypershift-mce-conf-os-images
      - ref: hypershift-mce-agent-create-agentserviceconfig
      - ref: ocp-repro-hosts
    post: [chain: baremetalds-ofcir-post]
    env:
      CLUSTERTYPE: host_384gb_el9
      LVM_OPERATOR_SUB_CHANNEL: stable-$STREAM
      LVM_OPERATOR_SUB_SOURCE: lvm-catalogsource
      MCE_VERSION: $MCE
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
