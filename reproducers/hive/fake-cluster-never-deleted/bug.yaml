name: fake-cluster-never-deleted
title: A fake cluster that is deleted while it provisions is never deprovisioned
cause: Hive refuses to deprovision a cluster whose metadata lacks the hosted zone's role, even a fake one.
trackers: [OCPBUGS-85813]
topology: bare
component: hive
jiraComponent: Hive
shipsWith: mce
introduced: cb63336e1595f38d68af721f9a64adb56f0b1d4e
fix: {commit: 7c2c258614b22d4d48120e5d8f18a21be375f882, pull: 2919}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.8.5", source: each of its bundles has a Hive from between the bug and the fix}
      - {version: "2.9.2", source: each of its bundles has a Hive from between the bug and the fix}
      - {version: "2.10.1", source: each of its bundles has a Hive from between the bug and the fix}
      - {version: "2.11.0", source: each of its bundles has a Hive from between the bug and the fix}
    fixed:
      - {version: "2.8.9", source: each of its bundles has a Hive with the fix}
      - {version: "2.9.6", source: each of its bundles has a Hive with the fix}
      - {version: "2.10.4", source: each of its bundles has a Hive with the fix}
      - {version: "2.11.5", source: each of its bundles has a Hive with the fix}
      - {version: "2.17.2", source: each of its bundles has a Hive with the fix}
      - {version: "5.2", commit: c02e51732cbcd84a43785dc49d70e718d0999cba, source: not reproduced on master}
    unaffected:
      - {version: "2.8.0", source: the branch mce-2.8 lacks the commit that brought it}
      - {version: "2.9.0", source: each of its bundles has a Hive from before the bug}
