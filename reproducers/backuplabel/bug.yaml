name: backup-misses-machines
title: A backup by label leaves out the AgentCluster and its AgentMachines
cause: The provider puts the backup label on the Secrets that it uses, and never on an AgentCluster or AgentMachine.
trackers: [MGMT-22728]
topology: bare
component: agent-provider
jiraComponent: HyperShift / Agent
shipsWith: mce
fix: {commit: 898e638ec7d1bde3e98a2b3ec426256a89c2fdb0, pull: 804}
reported: "4.20"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.8", source: release-ocm-2.13 lacks the fix}
      - {version: "2.9", source: release-ocm-2.14 lacks the fix}
      - {version: "2.10", source: release-ocm-2.15 lacks the fix}
    fixed:
      - {version: "2.11", source: release-ocm-2.16 has the fix}
      - {version: "2.17", source: release-ocm-2.17 has the fix}
