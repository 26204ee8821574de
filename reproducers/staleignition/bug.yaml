name: host-keeps-old-ignition
title: A host that is still installing keeps its old ignition token after its Machine gets new bootstrap data
cause: The provider gives an Agent its ignition token when it binds it, and never again.
trackers: [MGMT-22340]
topology: bare
component: agent-provider
jiraComponent: HyperShift / Agent
shipsWith: mce
fix: {commit: f78526b12dd57d38a628931d3ed7babbd2281ebc, pull: 805}
backports:
  - {branch: release-ocm-2.15, commit: 233acbf6d394cd6255828cba7ea7bec8869fb62d}
reported: "4.19"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.8", source: release-ocm-2.13 lacks the fix}
      - {version: "2.9", source: release-ocm-2.14 lacks the fix}
      - {version: "2.10.0", source: its last bundle has 36cb7b890 from before the backport}
    fixed:
      - {version: "2.10", source: release-ocm-2.15 has the fix}
      - {version: "2.11", source: release-ocm-2.16 has the fix}
      - {version: "2.17", source: release-ocm-2.17 has the fix}
