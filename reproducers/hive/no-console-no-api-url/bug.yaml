name: no-console-no-api-url
title: A cluster without a console never gets its API URL, and Hive retries for ever
cause: Hive takes a missing console Route for a passing error, and tries again before it has saved the API URL.
trackers: [ACM-20933]
topology: bare
component: hive
jiraComponent: Hive
shipsWith: mce
fix: {commit: eae1c9189ec485ce4e3a94dbec4ee332c848b6ff, pull: 2782}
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
      - {version: "2.9.3", source: each of its bundles has a Hive with the fix}
      - {version: "2.10.1", source: each of its bundles has a Hive with the fix}
      - {version: "2.11.1", source: each of its bundles has a Hive with the fix}
      - {version: "2.17", source: built from master since after the fix was merged on 2025-11-25}
      - {version: "5.2", commit: c02e51732cbcd84a43785dc49d70e718d0999cba, source: not reproduced on master}
