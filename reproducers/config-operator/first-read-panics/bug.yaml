name: first-read-panics
title: The config operator panics if its first request to the management cluster fails
cause: The operator reads its HostedControlPlane once as it starts, and panics on any error.
trackers: [OCPBUGS-62446]
topology: bare
component: config-operator
jiraComponent: HyperShift
introduced: b3b191f01e836a6496d5cafdee16ba24fe71f9f8
fix: {commit: ac5df0be2fb637da97edc250c44f5c6681ae7ec1, pull: 6918}
reported: "4.20"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.20", commit: 4f00c5f00769e3df079e94a464b90cae06fbb7a4, source: reproduced on release-4.20}
    fixed:
      - {version: "4.21", commit: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8, source: not reproduced on release-4.21}
      - {version: "4.22", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
      - {version: "5.1", commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, source: not reproduced on main}
    unaffected:
      - {version: "4.18", source: lacks the commit that brought it}
      - {version: "4.19", source: lacks the commit that brought it}
