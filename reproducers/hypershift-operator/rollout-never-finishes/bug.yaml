name: rollout-never-finishes
title: A NodePool stays in UpdatingVersion after its rollout has finished
cause: The operator checks a rollout's end against an annotation that a write to the status does not refresh.
trackers: [OCPBUGS-92013]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
introduced: b593a0274c8ad3c668b75a865a447884d0463cd2
fix: {commit: 6de31aad2c7491bd0ed9cb83ee6f7c4d99173a32, pull: 8821}
reported: "5.0"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      - {version: "5.0", source: release-5.0 has the fix}
      - {version: "5.1", commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, source: not reproduced on main}
    unaffected:
      - {version: "2.8", commit: e503a20f6760cefcfc4d6987f1a0a908683d67b6, source: not reproduced on release-4.18}
      - {version: "2.9", commit: e8f38b4c44069e8abeeffb218ee1b8be54a61c49, source: not reproduced on release-4.19}
      - {version: "2.10", commit: 4f00c5f00769e3df079e94a464b90cae06fbb7a4, source: not reproduced on release-4.20}
      - {version: "2.11", commit: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8, source: not reproduced on release-4.21}
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
