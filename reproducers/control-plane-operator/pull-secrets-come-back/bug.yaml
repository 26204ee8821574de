name: pull-secrets-come-back
title: Service accounts go on getting pull secrets for an image registry that was removed
cause: The operator writes the controller manager's whole configuration again, without the config operator's change.
trackers: [OCPBUGS-79539]
topology: bare
component: control-plane-operator
jiraComponent: HyperShift
introduced: 6e789c957400a832dc92c78a219e540b64573b7e
fix: {commit: e087807cc1452aeb20a73ee4580238cbcfd29b06, pull: 8072}
backports:
  - {branch: release-4.20, commit: 087c01d753e14d7e1916c6a7b603295ac30ba260, tracker: OCPBUGS-82069}
  - {branch: release-4.21, commit: a4bc7b0f48c6b470164a1990b44c7eb6a152670c, tracker: OCPBUGS-81836}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      - {version: "4.20", commit: 4f00c5f00769e3df079e94a464b90cae06fbb7a4, source: not reproduced on release-4.20}
      - {version: "4.21", commit: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8, source: not reproduced on release-4.21}
      - {version: "4.22", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
      - {version: "5.1", commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, source: not reproduced on main}
    unaffected:
      - {version: "4.18", commit: e503a20f6760cefcfc4d6987f1a0a908683d67b6, source: not reproduced on release-4.18}
      - {version: "4.19", commit: e8f38b4c44069e8abeeffb218ee1b8be54a61c49, source: not reproduced on release-4.19}
