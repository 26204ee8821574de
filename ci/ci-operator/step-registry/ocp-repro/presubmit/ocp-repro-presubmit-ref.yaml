ref:
  as: ocp-repro-presubmit
  commands: ocp-repro-presubmit-commands.sh
  documentation: Builds a pull request, and runs its component's bugs in the lab.
    It fails only for what the change broke.
  env:
  - default: ""
    documentation: for --repo, a shell command that builds the checkout and writes
      $OUT; in the file, one for each component
    name: REPRO_BUILD
  - default: ""
    documentation: run the cases whose component, topology and trackers match this
      Ginkgo label filter
    name: REPRO_LABEL_FILTER
  - default: ""
    documentation: 'run real components without a network namespace: they then open
      ports on all interfaces and may dial out'
    name: REPRO_NO_ISOLATION
  - default: "2"
    documentation: run N clusters side by side; repro run with --component or --repo
      takes one more than there are cores, up to six
    name: REPRO_PROCS
  - default: 2h0m0s
    documentation: 'for the whole run, which then cleans up as if interrupted (default:
      no limit)'
    name: REPRO_TIMEOUTS_RUN
  from: src-with-repro
  grace_period: 5m0s
  nested_podman: true
  resources:
    requests:
      cpu: "4"
      memory: 8Gi
  timeout: 2h40m0s
