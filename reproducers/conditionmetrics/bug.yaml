name: conditions-metric-missing
title: After the ingress operator restarts, the metric that its alerts rest on is gone
trackers: [OCPBUGS-61508]
topology: bare
component: ingress-operator
jiraComponent: Networking / router
fix: {commit: 8773f8f65be6da42fadbae9b358e082efec8fca5, pull: 1290}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.18", source: release-4.18 lacks the fix}
    fixed:
      - {version: "4.19", since: 2025-12-21, source: release-4.19 has the fix}
      - {version: "4.20", since: 2025-12-06, source: release-4.20 has the fix}
      - {version: "4.21", source: release-4.21 has the fix}
      - {version: "4.22", source: release-4.22 has the fix}
