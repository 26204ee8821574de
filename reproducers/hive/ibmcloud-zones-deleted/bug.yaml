name: ibmcloud-zones-deleted
title: On IBM Cloud, Hive deletes all but one of a MachinePool's MachineSets
cause: Hive finds no failure domain in IBM Cloud's MachineSets, so it pairs every zone with the first and deletes the rest.
trackers: [HIVE-3002]
topology: bare
component: hive
jiraComponent: Hive
shipsWith: mce
fix: {commit: e33d70397d57878e44d511ddc9ecee5521267d8a, pull: 2825}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.8.0", source: the fault is on the branch mce-2.8}
      - {version: "2.9.0", source: each of its bundles has a Hive from before the fix}
      - {version: "2.10.0", source: each of its bundles has a Hive from before the fix}
    fixed:
      - {version: "2.8.6", source: each of its bundles has a Hive with the fix}
      - {version: "2.9.3", source: each of its bundles has a Hive with the fix}
      - {version: "2.10.2", source: each of its bundles has a Hive with the fix}
      - {version: "2.11.1", source: each of its bundles has a Hive with the fix}
      - {version: "2.17", source: built from master since after the fix was merged on 2026-01-27}
      - {version: "5.2", commit: c02e51732cbcd84a43785dc49d70e718d0999cba, source: not reproduced on master}
