name: user-certs-deleted
title: The operator deletes the ignition server's certificates that the user has supplied
cause: The operator deletes every Secret that it would make if PKI were its job, whoever owns it.
trackers: [OCPBUGS-61776]
topology: bare
component: control-plane-operator
jiraComponent: HyperShift
introduced: 6e789c957400a832dc92c78a219e540b64573b7e
fix: {commit: 21088b5edf54e98fe024dcd6e9856d4d36c709cd, pull: 6836}
backports:
  - {branch: release-4.20, commit: adedda18d5fc10c5648fe6cef3777a5dcfbf69f0, tracker: OCPBUGS-62006}
reported: "4.20"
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
