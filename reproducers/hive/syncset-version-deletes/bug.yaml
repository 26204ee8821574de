name: syncset-version-deletes
title: Hive deletes an object from the spoke when a SyncSet changes only its API version
cause: Hive compares API versions too when it looks for what a SyncSet has dropped, and so deletes what it just applied.
trackers: [HIVE-3060]
topology: bare
component: hive
jiraComponent: Hive
shipsWith: mce
fix: {commit: c808fafcef2a856a9e29e64eb01b52c6f79a13fa, pull: 2840}
reported: "4.21"
workaround: Set resourceApplyMode to Upsert before changing the version.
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
      - {version: "2.10.3", source: each of its bundles has a Hive with the fix}
      - {version: "2.11.1", source: each of its bundles has a Hive with the fix}
      - {version: "2.17", source: built from master since after the fix was merged on 2026-02-10}
      - {version: "5.2", commit: c02e51732cbcd84a43785dc49d70e718d0999cba, source: not reproduced on master}
