name: etcd-failure-stays
title: A HostedCluster asks for manual repair of etcd for ever, though etcd has healed
trackers: [OCPBUGS-84577]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: a79da7fb83ded54da61a4908097ea4031389d68e, pull: 8406}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.8", source: release-4.18 lacks the fix}
      - {version: "2.9", source: release-4.19 lacks the fix}
    fixed:
      - {version: "2.10", source: release-4.20 has the fix}
      - {version: "2.11", source: release-4.21 has the fix}
      - {version: "2.17", source: release-4.22 has the fix}
      - {version: "5.0", source: release-5.0 has the fix}
