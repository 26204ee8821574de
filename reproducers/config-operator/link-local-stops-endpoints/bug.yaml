name: link-local-stops-endpoints
title: A KubeVirt worker with a link-local address gets no traffic
cause: The operator makes an endpoint of a link-local address, so the API server refuses the whole EndpointSlice.
trackers: [OCPBUGS-83604]
topology: bare
component: config-operator
jiraComponent: HyperShift
fix: {commit: 1d9c83c3855809cf74a8d86daffaae46725b473d, pull: 8264}
backports:
  - {branch: release-4.20, commit: d360c916293d6efc0cb4a0377d027a3150c0c227, tracker: OCPBUGS-83711}
  - {branch: release-4.21, commit: 33ef22669dae36f6cf64065e8801a2868fb36026, tracker: OCPBUGS-83710}
  - {branch: release-4.22, commit: 92fec1fb8deb5186a2525d72d08dda40e4dfa9ed, tracker: OCPBUGS-83709}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.18", commit: e503a20f6760cefcfc4d6987f1a0a908683d67b6, source: reproduced on release-4.18}
      - {version: "4.19", commit: e8f38b4c44069e8abeeffb218ee1b8be54a61c49, source: reproduced on release-4.19}
    fixed:
      - {version: "4.20", commit: 4f00c5f00769e3df079e94a464b90cae06fbb7a4, source: not reproduced on release-4.20}
      - {version: "4.21", commit: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8, source: not reproduced on release-4.21}
      - {version: "4.22", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
      - {version: "5.1", commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, source: not reproduced on main}
