base_images:
  daily-agent-provider:
    name: backplane-5.1
    namespace: edge-infrastructure
    tag: cluster-api-provider-agent
  daily-hive:
    name: hive-v4.0
    namespace: openshift
    tag: hive
  daily-hypershift-operator:
    name: hypershift-operator
    namespace: hypershift
    tag: latest
  hypershift-operator:
    name: hypershift-operator
    namespace: hypershift
    tag: latest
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
      version: "4.22"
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
      REPRO_MCE: "5.1"
      REPRO_RELEASE: "4.22"
    pre:
    - ref: ipi-install-rbac
    test:
    - ref: ocp-repro-lab
  timeout: 4h5m0s
- as: lab-hive
  capabilities:
  - nested-podman
  cron: '@daily'
  steps:
    dependencies:
      IMAGE_OF_HIVE: daily-hive
    env:
      REPRO_LABEL_FILTER: component:hive || topology:hive
      REPRO_MCE: "5.2"
      REPRO_RELEASE: "4.22"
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
      REPRO_MCE: "5.1"
      REPRO_RELEASE: "4.22"
    pre:
    - ref: ipi-install-rbac
    test:
    - ref: ocp-repro-lab
  timeout: 4h5m0s
zz_generated_metadata:
  branch: main
  org: ocp-repro
  repo: ocp-repro
  variant: periodics-main
