name: paused-pool-shrinks
title: The autoscaler removes nodes from a pool that is paused
trackers: [OCPBUGS-78152, OCPBUGS-78684]
topology: bare
component: cluster-autoscaler
jiraComponent: Cluster Autoscaler
fix: {commit: 838a5957d0bebc33c7a0a8a7efd4f5dcb4098286, pull: 410}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.21.0", source: the fix came to release-4.21 on 2026-03-24}
    fixed:
      - {version: "4.18", since: 2026-04-01, source: release-4.18 has the fix}
      - {version: "4.19", since: 2026-04-01, source: release-4.19 has the fix}
      - {version: "4.20", since: 2026-03-26, source: release-4.20 has the fix}
      - {version: "4.21", since: 2026-03-26, source: release-4.21 has the fix}
      - {version: "4.22", source: release-4.22 has the fix}
