name: node-selector-stays
title: Control-plane Deployments keep a nodeSelector that was removed from the HostedCluster
cause: The operator compares only the fields that it wants set, so it takes a Deployment with an extra one as current.
trackers: [OCPBUGS-60093]
topology: bare
component: hypershift-operator
shipsWith: mce
introduced: 769e6dcacce5
fix: {commit: 9e00898fac35, pull: 7713}
backports:
  - {branch: release-4.22, commit: 1769f3c3c1e9, tracker: OCPBUGS-105421}
  - {branch: release-4.21, commit: b6019f3b0bde, tracker: OCPBUGS-105505}
  - {branch: release-4.20, commit: 4f00c5f00769, tracker: OCPBUGS-106185}
reported: "4.20"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      - {version: "2.10", commit: 4f00c5f00769e3df079e94a464b90cae06fbb7a4, source: not reproduced on release-4.20}
      - {version: "2.11", commit: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8, source: not reproduced on release-4.21}
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
      - {version: "5.1", commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, source: not reproduced on main}
    unaffected:
      - {version: "2.8", commit: e503a20f6760cefcfc4d6987f1a0a908683d67b6, source: not reproduced on release-4.18}
      - {version: "2.9", commit: e8f38b4c44069e8abeeffb218ee1b8be54a61c49, source: not reproduced on release-4.19}
