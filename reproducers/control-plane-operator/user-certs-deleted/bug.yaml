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
      - {version: "4.22", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
