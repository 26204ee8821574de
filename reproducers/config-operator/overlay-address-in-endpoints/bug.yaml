name: overlay-address-in-endpoints
title: About half of the connections to a KubeVirt guest's load balancers time out
cause: The operator makes an endpoint of every internal address of a Machine, also of those in the guest's own network.
trackers: [OCPBUGS-95615]
topology: bare
component: config-operator
jiraComponent: HyperShift
fix: {commit: 2e388bebd8967ffb594aaca75f3d7db468a4525a, pull: 8892}
backports:
  - {branch: release-4.22, commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, tracker: OCPBUGS-98328}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      - {version: "4.22", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
