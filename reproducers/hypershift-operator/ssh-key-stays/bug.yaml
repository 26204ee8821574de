name: ssh-key-stays
title: An SSH key that was taken off a cluster stays in its control plane
cause: The operator copies the SSH key into the control plane, and does nothing when the cluster names none.
trackers: [OCPBUGS-112328]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, pull: 9374}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: reproduced on release-4.22}
