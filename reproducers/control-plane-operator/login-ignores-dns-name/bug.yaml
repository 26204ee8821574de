name: login-ignores-dns-name
title: The OAuth server tells users to log in at the API server's address, not at its custom name
cause: The operator builds the OAuth server's login URL from the endpoint alone.
trackers: [OCPBUGS-81312]
topology: bare
component: control-plane-operator
jiraComponent: HyperShift
introduced: 712c702c3a277308e966c83d3fa89b722adc71c3
fix: {commit: 3a77cc35b9b10c9c8944aeee5e02850e809b5f01, pull: 8433}
backports:
  - {branch: release-4.22, commit: e945b30f303400f6acec66738c482af93dc68a70}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.19", commit: e8f38b4c44069e8abeeffb218ee1b8be54a61c49, source: reproduced on release-4.19}
      - {version: "4.20", commit: 4f00c5f00769e3df079e94a464b90cae06fbb7a4, source: reproduced on release-4.20}
      - {version: "4.21", commit: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8, source: reproduced on release-4.21}
    fixed:
      - {version: "4.22", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
      - {version: "5.1", commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, source: not reproduced on main}
    unaffected:
      - {version: "4.18", source: lacks the commit that brought it}
