name: degraded-on-a-blip
title: One failed check of the Machine API turns the autoscaler's operator Degraded
cause: The operator reports Degraded at the first check of the Machine API that fails.
trackers: [OCPBUGS-42875]
topology: bare
component: autoscaler-operator
jiraComponent: Cluster Autoscaler
fix: {commit: ee3649454ef54a7570100f0ffb6fcb1a9e012a25, pull: 344}
reported: "4.19"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.18", source: release-4.18 lacks the fix}
      - {version: "4.19", source: release-4.19 lacks the fix}
    fixed:
      - {version: "4.20", source: release-4.20 has the fix}
      - {version: "4.21", source: release-4.21 has the fix}
      - {version: "4.22", source: release-4.22 has the fix}
