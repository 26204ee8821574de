name: support-label-stays
title: A label that was taken off a cluster stays on its control plane, which is then not monitored
cause: The operator copies the labels under api.openshift.com to the control plane, and never removes one.
trackers: [OCPBUGS-85584]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: ccafa94ef5b5006ff348188ba203b19960bc3790, pull: 8507}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: reproduced on release-4.22}
