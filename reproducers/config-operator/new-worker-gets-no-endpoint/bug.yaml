name: new-worker-gets-no-endpoint
title: A new KubeVirt worker sometimes gets no traffic
cause: When its cache lacks an EndpointSlice that exists, the operator tries again in the guest, and calls that done.
topology: bare
component: config-operator
jiraComponent: HyperShift
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.18", commit: e503a20f6760cefcfc4d6987f1a0a908683d67b6, source: reproduced on release-4.18}
      - {version: "4.19", commit: e8f38b4c44069e8abeeffb218ee1b8be54a61c49, source: reproduced on release-4.19}
      - {version: "4.20", commit: 4f00c5f00769e3df079e94a464b90cae06fbb7a4, source: reproduced on release-4.20}
      - {version: "4.21", commit: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8, source: reproduced on release-4.21}
      - {version: "4.22", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: reproduced on release-4.22}
      - {version: "5.1", commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, source: reproduced on main}
