name: allowed-cidrs-block-updates
title: A control plane on a NodePort takes no more changes once it has allowed CIDR blocks
cause: The operator sets source ranges on a Service that is no load balancer, and ends its pass when that is refused.
trackers: [OCPBUGS-66067]
topology: bare
component: control-plane-operator
jiraComponent: HyperShift
fix: {commit: 6b0338c192c966a9c072bfc6af45202739e9e553, pull: 7298}
backports:
  - {branch: release-4.20, commit: 2a951d0352327e2f4f030595bc3011f3c0c5a809, tracker: OCPBUGS-66397}
reported: "4.20"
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
