name: paused-cluster-never-deleted
title: A cluster that is deleted while it is paused never goes, and keeps its machines
cause: The operator deletes Cluster API's Cluster without lifting the pause that it has put on it.
trackers: [OCPBUGS-67234]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: 1d8cfa01bbb5d2245c1ff4c47405c5efba841458, pull: 7389}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
