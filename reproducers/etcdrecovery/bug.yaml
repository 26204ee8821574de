name: etcd-failure-stays
title: A HostedCluster asks for manual repair of etcd for ever, though etcd has healed
trackers: [OCPBUGS-84577]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: a79da7fb83ded54da61a4908097ea4031389d68e, pull: 8406}
backports:
  - {branch: release-4.20, commit: b931cfa4449bc13ed4a885a0c0ae799a58cace09, tracker: OCPBUGS-90088}
  - {branch: release-4.21, commit: f18b28027cd05376cd3fbed075ac4e2dc43bfc12, tracker: OCPBUGS-90087}
  - {branch: release-4.22, commit: f4c055d5912c111c8272ddff17614210637cd9f3, tracker: OCPBUGS-90086}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.8", source: release-4.18 lacks the fix}
      - {version: "2.9", source: release-4.19 lacks the fix}
      - {version: "2.10.0", source: its last bundle has a5aab25be from before the backport}
      - {version: "2.10", source: the backport to release-4.20 never looks at etcd while the failed Job exists}
      - {version: "2.11.0", source: its last bundle has 7564aadc9 from before the backport}
      - {version: "2.11", source: the backport to release-4.21 never looks at etcd while the failed Job exists}
      - {version: "2.17.0", source: its last bundle has 5cb873528 from before the backport}
      - {version: "2.17", source: the backport to release-4.22 never looks at etcd while the failed Job exists}
    fixed:
      - {version: "5.0", source: release-5.0 has the fix}
