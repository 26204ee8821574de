name: upgrade-never-progressing
title: The autoscaler's operator takes on a new minor version without ever reporting Progressing
cause: >-
  The operator reports Progressing only while an autoscaler's Deployment is behind, and never for a change of its own
  version.
trackers: [OCPBUGS-65578]
topology: bare
component: autoscaler-operator
jiraComponent: Cluster Autoscaler
fix: {commit: 260ea1b5967f47768a0727e8c84d451dc9de5ced, pull: 366}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.18", source: release-4.18 lacks the fix}
      - {version: "4.19", source: release-4.19 lacks the fix}
      - {version: "4.20", source: release-4.20 lacks the fix}
      - {version: "4.21", source: release-4.21 lacks the fix}
    fixed:
      - {version: "4.22", source: release-4.22 has the fix}
