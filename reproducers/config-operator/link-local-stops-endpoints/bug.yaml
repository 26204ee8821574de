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
    fixed:
      - {version: "4.22", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
