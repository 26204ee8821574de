name: paused-cluster-loses-deployment
title: Removing a paused AgentCluster for a restore destroys its ClusterDeployment
cause: The provider leaves a paused AgentCluster as the owner of its ClusterDeployment, so both are deleted.
trackers: [OCPBUGS-32592]
topology: bare
component: agent-provider
jiraComponent: HyperShift / Agent
shipsWith: mce
fix: {commit: 2de8dad6efe9f5b860c39e3164f0fd500dbde86d, pull: 138}
reported: "4.18"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      - {version: "2.8", source: release-ocm-2.13 has the fix}
