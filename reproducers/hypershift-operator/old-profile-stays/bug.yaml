name: old-profile-stays
title: A pool's replaced performance profile stays beside the new one
cause: The operator copies a pool's profile into the control plane, and does not delete the copy of the one before.
trackers: [OCPBUGS-62496]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: 2d2371195cb8b648c4c7ff9a70ca4dcff32f947a, pull: 7089}
reported: "4.20"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
