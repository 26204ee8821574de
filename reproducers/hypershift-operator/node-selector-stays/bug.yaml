name: node-selector-stays
title: Control-plane Deployments keep a nodeSelector that was removed from the HostedCluster
cause: The operator compares only the fields that it wants set, so it takes a Deployment with an extra one as current.
trackers: [OCPBUGS-60093]
topology: bare
component: hypershift-operator
shipsWith: mce
introduced: 769e6dcacce5
fix: {commit: 9e00898fac35, pull: 7713}
backports:
  - {branch: release-4.22, commit: 1769f3c3c1e9, tracker: OCPBUGS-105421}
  - {branch: release-4.21, commit: b6019f3b0bde, tracker: OCPBUGS-105505}
  - {branch: release-4.20, commit: 4f00c5f00769, tracker: OCPBUGS-106185}
reported: "4.20"
decides: report
cases: [{name: report, needs: lab}]
