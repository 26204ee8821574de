name: namespace-stuck-on-pull-secret
title: A namespace with a ClusterDeployment never finishes deleting on a hub that pulls Hive's image with a Secret
cause: Hive ends each pass when it cannot copy its pull Secret, even into a namespace that is being deleted.
trackers: [OCPBUGS-85791]
topology: bare
component: hive
jiraComponent: Hive
shipsWith: mce
introduced: d5ce5b8f8bba4da5cb796383a4ccc58e499930cb
fix: {commit: c701d130493fcf4a14eec1646b0b2257964b2ebb, pull: 2909}
reported: "4.21"
workaround: Delete the ClusterDeployment, and wait for it to go, before deleting its namespace.
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.8.5", source: each of its bundles has a Hive from between the bug and the fix}
      - {version: "2.9.2", source: each of its bundles has a Hive from between the bug and the fix}
      - {version: "2.10.1", source: each of its bundles has a Hive from between the bug and the fix}
      - {version: "2.11.0", source: each of its bundles has a Hive from between the bug and the fix}
      - {version: "2.17.0", source: each of its bundles has a Hive from between the bug and the fix}
    fixed:
      - {version: "2.8.9", source: each of its bundles has a Hive with the fix}
      - {version: "2.9.7", source: each of its bundles has a Hive with the fix}
      - {version: "2.10.5", source: each of its bundles has a Hive with the fix}
      - {version: "2.11.5", source: each of its bundles has a Hive with the fix}
      - {version: "2.17.2", source: each of its bundles has a Hive with the fix}
      - {version: "5.2", commit: c02e51732cbcd84a43785dc49d70e718d0999cba, source: not reproduced on master}
    unaffected:
      - {version: "2.8.0", source: the branch mce-2.8 lacks the commit that brought it}
      - {version: "2.9.0", source: each of its bundles has a Hive from before the bug}
