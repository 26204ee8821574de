name: custom-kubeconfig-wrong-port
title: The kubeconfig for a custom DNS name has a port on which the API server is not published
cause: The operator takes the port of the API server's pod, not the one under which it is published.
trackers: [OCPBUGS-72258]
topology: bare
component: control-plane-operator
jiraComponent: HyperShift
introduced: 6e789c957400a832dc92c78a219e540b64573b7e
fix: {commit: 88a0b597ebf615f8bd1ca599678597fe3b9373d6, pull: 7470}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.20", commit: 4f00c5f00769e3df079e94a464b90cae06fbb7a4, source: reproduced on release-4.20}
      - {version: "4.21", commit: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8, source: reproduced on release-4.21}
    fixed:
      - {version: "4.22", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
      - {version: "5.1", commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, source: not reproduced on main}
    unaffected:
      - {version: "4.18", source: lacks the commit that brought it}
      - {version: "4.19", commit: e8f38b4c44069e8abeeffb218ee1b8be54a61c49, source: not reproduced on release-4.19}
