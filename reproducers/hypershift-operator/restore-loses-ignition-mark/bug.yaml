name: restore-loses-ignition-mark
title: After a restore from a backup, a pool's broken workers are no longer replaced
cause: The operator makes a restored pool's token afresh, without the mark that its workers have reached ignition.
trackers: [OCPBUGS-77621]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: 2e6471bacfaafb81352f0e411ac7d7e8b0d90c97, pull: 7851}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
