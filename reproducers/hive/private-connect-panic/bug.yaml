name: private-connect-panic
title: Hive panics on deleting a preserved GCP cluster with Private Service Connect, which then never goes
cause: Hive asks a GCP cluster's AWS settings, which are nil, whether its private link is enabled.
trackers: [HIVE-2954]
topology: bare
component: hive
jiraComponent: Hive
shipsWith: mce
fix: {commit: f84d11f6765b20de5a6c66998f2114b6855e94e0, pull: 2762}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.8.0", source: the fault is on the branch mce-2.8}
      - {version: "2.9.0", source: each of its bundles has a Hive from before the fix}
    fixed:
      - {version: "2.8.5", source: each of its bundles has a Hive with the fix}
      - {version: "2.9.2", source: each of its bundles has a Hive with the fix}
      - {version: "2.10.1", source: each of its bundles has a Hive with the fix}
      - {version: "2.11", source: built from master since after the fix was merged on 2025-10-18}
      - {version: "5.2", commit: c02e51732cbcd84a43785dc49d70e718d0999cba, source: not reproduced on master}
