name: kubeletconfig-edit-stuck
title: After an edit to a KubeletConfig, a NodePool is stuck updating and its workers never get the change
cause: The operator marks its copy of a KubeletConfig immutable, so the API server refuses its own update.
trackers: [OCPBUGS-85778]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: 2ce76f6aa109db03e93362900be3e96881e1338c, pull: 8543}
backports:
  - {branch: release-4.20, commit: 42dcf4c9190eb155c75ca0e7cf021987e6f69e6b, tracker: OCPBUGS-90085}
  - {branch: release-4.21, commit: e00578c146464e37018f6db1e71a2427e8799f83, tracker: OCPBUGS-90084}
  - {branch: release-4.22, commit: 13ae391f430bde851803bad07326152537bbad1e, tracker: OCPBUGS-90083}
reported: "4.22"
workaround: Put the changed KubeletConfig in a ConfigMap of another name, and name that in the NodePool.
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.8", commit: e503a20f6760cefcfc4d6987f1a0a908683d67b6, source: reproduced on release-4.18}
      - {version: "2.9", commit: e8f38b4c44069e8abeeffb218ee1b8be54a61c49, source: reproduced on release-4.19}
      - {version: "2.10.0", source: its last bundle has a5aab25be from before the backport}
      - {version: "2.11.0", source: its last bundle has 7564aadc9 from before the backport}
      - {version: "2.17.0", source: its last bundle has 5cb873528 from before the backport}
    fixed:
      - {version: "2.10", commit: 4f00c5f00769e3df079e94a464b90cae06fbb7a4, source: not reproduced on release-4.20}
      - {version: "2.11", commit: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8, source: not reproduced on release-4.21}
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
      - {version: "5.0", source: release-5.0 has the fix}
      - {version: "5.1", commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, source: not reproduced on main}
