name: kubeletconfig-edit-stuck
title: After an edit to a KubeletConfig, a NodePool is stuck updating and its workers never get the change
trackers: [OCPBUGS-85778]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: 2ce76f6aa109db03e93362900be3e96881e1338c, pull: 8543}
reported: "4.22"
workaround: Put the changed KubeletConfig in a ConfigMap of another name, and name that in the NodePool.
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
