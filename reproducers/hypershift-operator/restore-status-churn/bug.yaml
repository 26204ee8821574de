name: restore-status-churn
title: The operator writes a HostedCluster's status without end while its control plane is being restored
cause: Two steps of each pass give one condition different reasons, and each write starts the next pass.
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
introduced: 448f038c31cddce32390f191b348217311f5fceb
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.10", commit: 4f00c5f00769e3df079e94a464b90cae06fbb7a4, source: reproduced on release-4.20}
      - {version: "2.11", commit: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8, source: reproduced on release-4.21}
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: reproduced on release-4.22}
      - {version: "5.1", commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, source: reproduced on main}
    unaffected:
      - {version: "2.8", commit: e503a20f6760cefcfc4d6987f1a0a908683d67b6, source: not reproduced on release-4.18}
      - {version: "2.9", commit: e8f38b4c44069e8abeeffb218ee1b8be54a61c49, source: not reproduced on release-4.19}
