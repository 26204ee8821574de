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
