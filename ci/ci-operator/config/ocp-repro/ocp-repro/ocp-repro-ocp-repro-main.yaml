base_images:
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
promotion:
  to:
  - namespace: ci
    tag: latest
resources:
  '*':
    requests:
      cpu: 100m
      memory: 200Mi
  ocp-repro:
    requests:
      cpu: "2"
      memory: 4Gi
zz_generated_metadata:
  branch: main
  org: ocp-repro
  repo: ocp-repro
