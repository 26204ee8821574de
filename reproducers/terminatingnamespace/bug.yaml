name: namespace-stuck-on-pull-secret
title: A namespace with a ClusterDeployment never finishes deleting on a hub that pulls Hive's image with a Secret
trackers: [OCPBUGS-85791]
topology: bare
component: hive
jiraComponent: Hive
shipsWith: mce
fix: {commit: c701d130493fcf4a14eec1646b0b2257964b2ebb, pull: 2909}
reported: "4.21"
workaround: Delete the ClusterDeployment, and wait for it to go, before deleting its namespace.
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.17.0", source: "built from master with the copy that fa7cff248 added, before the fix"}
    fixed:
      - {version: "5.2", source: built from master since after the fix was merged on 2026-07-10}
