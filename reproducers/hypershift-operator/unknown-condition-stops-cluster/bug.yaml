name: unknown-condition-stops-cluster
title: A cluster takes no more changes while its version's health is unknown, and does not say so
cause: The operator inverts Unknown to an empty status, and ends its pass when the API server refuses that.
trackers: [OCPBUGS-100301]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: 2204ef8069333edf80f5afb0b60bb7679a56c93e, pull: 9186}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: reproduced on release-4.22}
