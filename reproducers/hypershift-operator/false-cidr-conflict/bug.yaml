name: false-cidr-conflict
title: A NodePool reports a conflict with the cluster network for the address of its workers' own pod network
cause: The operator takes any address of a Machine in the cluster network for a conflict, even if it has others outside.
trackers: [OCPBUGS-84269]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: 9b3e234b2605b9df981822b656e7b54dfe9ed61d, pull: 8230}
backports:
  - {branch: release-4.20, commit: 09b41084c55897949dabc80cfe89c8326e9aa288, tracker: OCPBUGS-97923}
  - {branch: release-4.21, commit: 89c0b14216097b4eeb0854f5fdaf9735655374a5, tracker: OCPBUGS-97922}
  - {branch: release-4.22, commit: de33fc32d24a71a8c26721eb79165a5ef313a45e, tracker: OCPBUGS-97921}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.8", commit: e503a20f6760cefcfc4d6987f1a0a908683d67b6, source: reproduced on release-4.18}
      - {version: "2.9", commit: e8f38b4c44069e8abeeffb218ee1b8be54a61c49, source: reproduced on release-4.19}
      - {version: "2.10.0", source: its last bundle has a5aab25be from before the backport}
      - {version: "2.11.0", source: its last bundle has 7564aadc9 from before the backport}
      - {version: "2.17.0", source: its last bundle has 5cb873528 from before the backport}
    fixed:
      - {version: "2.10", commit: 4f00c5f00769e3df079e94a464b90cae06fbb7a4, source: not reproduced on release-4.20}
      - {version: "2.11", commit: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8, source: not reproduced on release-4.21}
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
      - {version: "5.0", source: release-5.0 has the fix}
      - {version: "5.1", commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, source: not reproduced on main}
