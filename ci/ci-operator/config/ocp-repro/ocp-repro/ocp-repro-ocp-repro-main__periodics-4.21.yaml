base_images:
  assisted-service-scripts:
    name: ocm-2.16
    namespace: edge-infrastructure
    tag: assisted-service-scripts
  daily-agent-provider:
    name: ocm-2.16
    namespace: edge-infrastructure
    tag: cluster-api-provider-agent
  daily-hypershift-operator:
    name: hypershift-operator
    namespace: hypershift
    tag: "4.21"
  dev-scripts:
    name: test
    namespace: ocp-kni
    tag: dev-scripts
  hypershift-operator:
    name: hypershift-operator
    namespace: hypershift
    tag: latest
  upi-installer:
    name: "4.21"
    namespace: ocp
    tag: upi-installer
build_root:
  image_stream_tag:
    name: release
    namespace: openshift
    tag: rhel-9-release-golang-1.26-openshift-5.0
images:
  items:
  - dockerfile_path: ci/Dockerfile
    inputs:
      hypershift-operator:
        as:
        - quay.io/hypershift/hypershift-operator:latest
      root:
        as:
        - docker.io/library/golang:1.26
    to: ocp-repro
prowgen:
  enable_secrets_store_csi_driver: true
releases:
  latest:
    candidate:
      product: ocp
      stream: nightly
      version: "4.21"
resources:
  '*':
    requests:
      cpu: 100m
      memory: 200Mi
  ocp-repro:
    requests:
      cpu: "2"
      memory: 4Gi
tests:
- as: lab-agent-provider
  capabilities:
  - nested-podman
  cron: '@daily'
  steps:
    dependencies:
      IMAGE_OF_AGENT_PROVIDER: daily-agent-provider
    env:
      REPRO_LABEL_FILTER: component:agent-provider
      REPRO_MCE: "2.11"
      REPRO_RELEASE: "4.21"
    pre:
    - ref: ipi-install-rbac
    test:
    - ref: ocp-repro-lab
  timeout: 4h5m0s
- as: lab-autoscaler-operator
  capabilities:
  - nested-podman
  cron: '@daily'
  steps:
    env:
      REPRO_LABEL_FILTER: component:autoscaler-operator
      REPRO_MCE: "2.11"
      REPRO_RELEASE: "4.21"
    pre:
    - ref: ipi-install-rbac
    test:
    - ref: ocp-repro-lab
  timeout: 4h5m0s
- as: lab-cluster-autoscaler
  capabilities:
  - nested-podman
  cron: '@daily'
  steps:
    env:
      REPRO_LABEL_FILTER: component:cluster-autoscaler
      REPRO_MCE: "2.11"
      REPRO_RELEASE: "4.21"
    pre:
    - ref: ipi-install-rbac
    test:
    - ref: ocp-repro-lab
  timeout: 4h5m0s
- as: lab-config-operator
  capabilities:
  - nested-podman
  cron: '@daily'
  steps:
    env:
      REPRO_LABEL_FILTER: component:config-operator
      REPRO_MCE: "2.11"
      REPRO_RELEASE: "4.21"
    pre:
    - ref: ipi-install-rbac
    test:
    - ref: ocp-repro-lab
  timeout: 4h5m0s
- as: lab-control-plane-operator
  capabilities:
  - nested-podman
  cron: '@daily'
  steps:
    env:
      REPRO_LABEL_FILTER: component:control-plane-operator
      REPRO_MCE: "2.11"
      REPRO_RELEASE: "4.21"
    pre:
    - ref: ipi-install-rbac
    test:
    - ref: ocp-repro-lab
  timeout: 4h5m0s
- as: lab-hypershift-operator
  capabilities:
  - nested-podman
  cron: '@daily'
  steps:
    dependencies:
      IMAGE_OF_HYPERSHIFT_OPERATOR: daily-hypershift-operator
    env:
      REPRO_LABEL_FILTER: component:hypershift-operator
      REPRO_MCE: "2.11"
      REPRO_RELEASE: "4.21"
    pre:
    - ref: ipi-install-rbac
    test:
    - ref: ocp-repro-lab
  timeout: 4h5m0s
- as: lab-ingress-operator
  capabilities:
  - nested-podman
  cron: '@daily'
  steps:
    env:
      REPRO_LABEL_FILTER: component:ingress-operator
      REPRO_MCE: "2.11"
      REPRO_RELEASE: "4.21"
    pre:
    - ref: ipi-install-rbac
    test:
    - ref: ocp-repro-lab
  timeout: 4h5m0s
- as: lab-machine-config
  capabilities:
  - nested-podman
  cron: '@daily'
  steps:
    env:
      REPRO_LABEL_FILTER: component:machine-config
      REPRO_MCE: "2.11"
      REPRO_RELEASE: "4.21"
    pre:
    - ref: ipi-install-rbac
    test:
    - ref: ocp-repro-lab
  timeout: 4h5m0s
- as: metal-ovn-agent
  capabilities:
  - intranet
  minimum_interval: 168h
  steps:
    cluster_profile: equinix-ocp-hcp
    env:
      LVM_OPERATOR_SUB_CHANNEL: stable-4.21
      MCE_VERSION: "2.11"
      REPRO_FOCUS: ^agent-shared-namespace (report|machine-deleted|workaround)$
      REPRO_RELEASE: "4.21"
    workflow: ocp-repro-agent
  timeout: 7h0m0s
- as: aws-ovn-hive
  minimum_interval: 168h
  steps:
    cluster_profile: openshift-org-aws
    env:
      MCE_VERSION: "2.11"
      REPRO_FOCUS: ^autoscaler-scale-down (report|workaround)$
      REPRO_RELEASE: "4.21"
    workflow: ocp-repro-hive
  timeout: 7h0m0s
- as: aws-ovn-hypershift
  minimum_interval: 72h
  steps:
    cluster_profile: openshift-org-aws
    env:
      MCE_VERSION: "2.11"
      REPRO_FOCUS: ^aws-lifecycle (report)$
      REPRO_RELEASE: "4.21"
    workflow: ocp-repro-hypershift-aws
  timeout: 7h0m0s
- as: aws-ovn-hypershift-2
  minimum_interval: 72h
  steps:
    cluster_profile: openshift-org-aws
    env:
      MCE_VERSION: "2.11"
      REPRO_FOCUS: ^worker-loop (apiserver-pending|report|management-node-lost)$
      REPRO_RELEASE: "4.21"
    workflow: ocp-repro-hypershift-aws
  timeout: 7h0m0s
- as: aws-ovn-kubevirt
  minimum_interval: 168h
  steps:
    cluster_profile: openshift-org-aws
    env:
      REPRO_FOCUS: ^router-eviction (report|workaround)$
      REPRO_RELEASE: "4.21"
    workflow: ocp-repro-kubevirt
  timeout: 7h0m0s
zz_generated_metadata:
  branch: main
  org: ocp-repro
  repo: ocp-repro
  variant: periodics-4.21
