name: dnszone-status-churn
title: Each denial by AWS rewrites a DNSZone's status, since the message names the session
cause: Hive copies AWS's message into the condition without scrubbing the session's name, which is new each time.
trackers: [HIVE-2973]
topology: bare
component: hive
jiraComponent: Hive
shipsWith: mce
fix: {commit: b0ef85f12c37daf05ba01ebac8aa04c8422662c7, pull: 2765}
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
      - {version: "2.11", source: built from master since after the fix was merged on 2025-10-21}
      - {version: "5.2", commit: c02e51732cbcd84a43785dc49d70e718d0999cba, source: not reproduced on master}
