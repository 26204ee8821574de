name: fake-cluster-never-deleted
title: A fake cluster that is deleted while it provisions is never deprovisioned
trackers: [OCPBUGS-85813]
topology: bare
component: hive
jiraComponent: Hive
shipsWith: mce
fix: {commit: 7c2c258614b22d4d48120e5d8f18a21be375f882, pull: 2919}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.8.0", source: the fault is on the branch mce-2.8}
    fixed:
      - {version: "5.2", source: built from master since after the fix was merged on 2026-06-17}
