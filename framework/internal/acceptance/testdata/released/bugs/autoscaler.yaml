name: autoscaler-scale-down
title: A Hive pool over three zones stays at 12 workers after its load is gone
trackers: [HIVE-3068, OCPBUGS-75869, OCPBUGS-78201]
topology: hive
component: machine-config
jiraComponent: Machine Config Operator
reported: 4.21.0
workaround: Set spec.scaleDown.utilizationThreshold to "0.6", or spec.ignoreDaemonsetsUtilization to true, on the ClusterAutoscaler.
decides: report
cases:
  - name: report
    affected:
      - version: 4.21.0
        source: the report
      - version: 4.21.0-0.nightly-2026-01-08-000000
        source: machine-config-operator 854231271 turned node sizing on for 4.21 on 2026-01-07
      - version: 4.21.0-0.nightly-2026-03-12-235959
        source: the last day before the fix reached 4.21
      - version: 4.22.0-0.nightly-2026-01-06-000000
        source: machine-config-operator db346c50c turned node sizing on for 4.22 on 2026-01-05
      - version: 4.22.0-0.nightly-2026-01-31-082403
        source: the report
      - version: 4.22.0-0.nightly-2026-03-09-235959
        source: the last day before the fix reached 4.22
    fixed:
      - version: "4.18"
        source: node sizing is off in machine-config-operator f313997e0
      - version: "4.20"
        source: node sizing is off in machine-config-operator afed09939, and the report passes on 4.20.13
      - version: 4.21.0-0.nightly-2026-03-15-000000
        source: machine-config-operator 11e313d75, merged on 2026-03-13
      - version: "4.21"
        source: machine-config-operator 11e313d75; the first z-stream with it is not known
      - version: 4.22.0-0.nightly-2026-03-12-000000
        source: machine-config-operator 3c7a1fcb4, merged on 2026-03-10
      - version: 4.22.0
        source: machine-config-operator 3c7a1fcb4, merged before the stream's first release
  - name: workaround
