name: placement-needs-pull-secret
title: Without its pull secret, a HostedCluster's placement never reaches its control plane
trackers: [OCPBUGS-77268]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: e25a87a75adb04dc80e877afcec761774baae36d, pull: 8352}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.8", source: release-4.18 lacks the fix}
      - {version: "2.9", source: release-4.19 lacks the fix}
      - {version: "2.10", source: release-4.20 lacks the fix}
      - {version: "2.11", source: release-4.21 lacks the fix}
      - {version: "2.17", source: release-4.22 lacks the fix}
    fixed:
      - {version: "5.0", source: release-5.0 has the fix}
