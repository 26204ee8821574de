name: fake-cluster-never-deleted
title: A fake cluster that is deleted while it provisions is never deprovisioned
trackers: [OCPBUGS-85813]
topology: bare
component: hive
jiraComponent: Hive
shipsWith: mce
fix: {commit: d3505f746b93e28e0a68aa486973a4fe73d78c66, pull: 2919}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.8.0", source: the fault is on the branch mce-2.8}
    fixed:
      - {version: "5.2", source: built from master since after the fix was merged on 2026-06-17}
