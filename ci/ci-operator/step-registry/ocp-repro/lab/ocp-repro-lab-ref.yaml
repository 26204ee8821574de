ref:
  as: ocp-repro-lab
  commands: ocp-repro-lab-commands.sh
  credentials:
  - bundle: ci-pull-credentials
    mount_path: /etc/ci-pull-credentials
    namespace: test-credentials
  dependencies:
  - env: RELEASE_IMAGE_LATEST
    name: release:latest
  - env: NO_IMAGE
    name: ocp-repro
  - env: IMAGE_OF_AGENT_PROVIDER
    name: ocp-repro
  - env: IMAGE_OF_HIVE
    name: ocp-repro
  - env: IMAGE_OF_HYPERSHIFT_OPERATOR
    name: ocp-repro
  documentation: Runs reproducers in the lab, each with its real component. It needs
    no cloud.
  env:
  - default: ""
    documentation: 'versions or pull specs to run on (default: the one each bug was
      reported against)'
    name: REPRO_RELEASE
  - default: ""
    documentation: run the cases whose component, topology and trackers match this
      Ginkgo label filter
    name: REPRO_LABEL_FILTER
  - default: ""
    documentation: 'a real build, or its image, for the lab to run: repro list --components
      names them'
    name: REPRO_COMPONENT
  - default: ""
    documentation: 'the hub''s MCE version: what the lab plays, or what a live hub
      must have'
    name: REPRO_MCE
  - default: ""
    documentation: 'run real components without a network namespace: they then open
      ports on all interfaces and may dial out'
    name: REPRO_NO_ISOLATION
  - default: "2"
    documentation: run N clusters side by side; repro run with --component or --repo
      takes one more than there are cores, up to six
    name: REPRO_PROCS
  - default: /etc/ci-pull-credentials/.dockerconfigjson
    documentation: the pull secret for new clusters
    name: REPRO_PULL_SECRET
  - default: 3h0m0s
    documentation: 'for the whole run, which then cleans up as if interrupted (default:
      no limit)'
    name: REPRO_TIMEOUTS_RUN
  - default: ""
    documentation: 'for a run on demand: run the cases whose name, ''BUG CASE'', matches,
      or whose tracker key does as a whole'
    name: MULTISTAGE_PARAM_OVERRIDE_REPRO_FOCUS
  - default: ""
    documentation: 'for a run on demand: run the cases whose component, topology and
      trackers match this Ginkgo label filter'
    name: MULTISTAGE_PARAM_OVERRIDE_REPRO_LABEL_FILTER
  - default: ""
    documentation: 'for a run on demand: fail only on a surprise, or while the bug
      is there (default: known; fixed under ginkgo)'
    name: MULTISTAGE_PARAM_OVERRIDE_REPRO_EXPECT
  - default: ""
    documentation: 'for a run on demand: run everything N times, each on a new cluster'
    name: MULTISTAGE_PARAM_OVERRIDE_REPRO_REPEAT
  - default: ""
    documentation: 'for a run on demand: a real build, or its image, for the lab to
      run: repro list --components names them'
    name: MULTISTAGE_PARAM_OVERRIDE_REPRO_COMPONENT
  - default: ""
    documentation: 'for a run on demand: the hub''s MCE version: what the lab plays,
      or what a live hub must have'
    name: MULTISTAGE_PARAM_OVERRIDE_REPRO_MCE
  from: ocp-repro
  grace_period: 5m0s
  nested_podman: true
  resources:
    requests:
      cpu: "4"
      memory: 6Gi
  timeout: 3h40m0s
