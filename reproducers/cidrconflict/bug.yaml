name: false-cidr-conflict
title: A NodePool reports a conflict with the cluster network for the address of its workers' own pod network
trackers: [OCPBUGS-84269]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: 9b3e234b2605b9df981822b656e7b54dfe9ed61d, pull: 8230}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.8", source: release-4.18 lacks the fix}
      - {version: "2.9", source: release-4.19 lacks the fix}
    fixed:
      - {version: "2.10", source: release-4.20 has the fix}
      - {version: "2.11", source: release-4.21 has the fix}
      - {version: "2.17", source: release-4.22 has the fix}
      - {version: "5.0", source: release-5.0 has the fix}
