name: foreign-machineset-deleted
title: Hive deletes a MachineSet that it does not manage, if its name begins like those of a pool
cause: Hive counts a MachineSet as a pool's by the beginning of its name, though it lacks the pool's label.
trackers: [HIVE-2199]
topology: bare
component: hive
jiraComponent: Hive
shipsWith: mce
fix: {commit: 5b8cc84d03e99ce1e7be6939f1b303befa8a1296, pull: 2829}
reported: "4.21"
workaround: Give your own MachineSets names that do not begin with CLUSTER-POOL-.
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
      - {version: "2.17", source: built from master since after the fix was merged on 2026-01-22}
      - {version: "5.2", commit: c02e51732cbcd84a43785dc49d70e718d0999cba, source: not reproduced on master}
