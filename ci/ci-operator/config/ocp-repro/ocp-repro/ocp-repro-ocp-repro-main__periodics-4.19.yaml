base_images:
  dev-scripts:
    name: test
    namespace: ocp-kni
    tag: dev-scripts
  hypershift-operator:
    name: hypershift-operator
    namespace: hypershift
    tag: latest
  upi-installer:
    name: "4.19"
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
releases:
  latest:
    candidate:
      product: ocp
      stream: nightly
      version: "4.19"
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
- as: lab
  capabilities:
  - nested-podman
  cron: '@daily'
  steps:
    env:
      REPRO_RELEASE: "4.19"
    test:
    - ref: ocp-repro-lab
  timeout: 3h35m0s
- as: metal-ovn-agent
  minimum_interval: 168h
  steps:
    cluster_profile: equinix-ocp-hcp
    env:
      MCE_VERSION: "2.9"
      REPRO_RELEASE: "4.19"
    workflow: ocp-repro-agent
  timeout: 17h45m0s
- as: aws-ovn-hive
  minimum_interval: 168h
  steps:
    cluster_profile: aws-2
    env:
      MCE_VERSION: "2.9"
      REPRO_RELEASE: "4.19"
    workflow: ocp-repro-hive
  timeout: 17h45m0s
- as: aws-ovn-hypershift
  minimum_interval: 72h
  steps:
    cluster_profile: aws-2
    env:
      MCE_VERSION: "2.9"
      REPRO_RELEASE: "4.19"
    workflow: ocp-repro-hypershift-aws
  timeout: 17h45m0s
- as: aws-ovn-kubevirt
  minimum_interval: 168h
  steps:
    cluster_profile: aws-2
    env:
      REPRO_RELEASE: "4.19"
    workflow: ocp-repro-kubevirt
  timeout: 17h45m0s
zz_generated_metadata:
  branch: main
  org: ocp-repro
  repo: ocp-repro
  variant: periodics-4.19
