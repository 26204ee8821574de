# A presubmit for a component's repository. Add each entry to that repository's ci-operator configuration in
# openshift/release, and change the two values under env. See docs/prow.md.
base_images:
  ocp-repro: {namespace: ci, name: ocp-repro, tag: latest}
images:
  items:
  # The pull request is compiled by the repository's own toolchain, so repro goes into its source image.
  - to: src-with-repro
    from: src
    dockerfile_literal: |
      FROM src
      COPY repro /usr/bin/repro
    inputs:
      ocp-repro:
        paths:
        - {source_path: /usr/bin/repro, destination_dir: .}
    # This keeps the image out of what the repository promotes.
    optional: true
tests:
- as: repro
  capabilities: [nested-podman]
  # Remove this line to let the job block a merge.
  optional: true
  skip_if_only_changed: ^docs/|\.md$|(^|/)OWNERS$
  steps:
    env:
      REPRO_BUILD: go build -o "$OUT" ./cmd/manager
      REPRO_LABEL_FILTER: component:hive
    test:
    - ref: ocp-repro-presubmit
