name: etcd-failure-stays
title: A HostedCluster asks for manual repair of etcd for ever, though etcd has healed
cause: While a failed recovery Job exists, the operator reports the failure and never looks at etcd again.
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
      - {version: "2.8", commit: e503a20f6760cefcfc4d6987f1a0a908683d67b6, source: reproduced on release-4.18}
      - {version: "2.9", commit: e8f38b4c44069e8abeeffb218ee1b8be54a61c49, source: reproduced on release-4.19}
      - {version: "2.10.0", source: its last bundle has a5aab25be from before the backport}
      - {version: "2.10", commit: 4f00c5f00769e3df079e94a464b90cae06fbb7a4, source: reproduced on release-4.20}
      - {version: "2.11.0", source: its last bundle has 7564aadc9 from before the backport}
      - {version: "2.11", commit: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8, source: reproduced on release-4.21}
      - {version: "2.17.0", source: its last bundle has 5cb873528 from before the backport}
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: reproduced on release-4.22}
    fixed:
      - {version: "5.0", source: release-5.0 has the fix}
      - {version: "5.1", commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, source: not reproduced on main}
