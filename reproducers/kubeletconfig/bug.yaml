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
