name: paused-machine-unbinds-host
title: A running host is reclaimed when the Machine of its paused AgentMachine is removed for a restore
cause: >-
  The provider heeds an AgentMachine's pause only once that is being deleted, so it unbinds the host when the Machine
  goes first.
trackers: [OCPBUGS-32592]
topology: bare
component: agent-provider
jiraComponent: HyperShift / Agent
shipsWith: mce
fix: {commit: 76dbebcd83d8baa5dae5e92df66f7dd7354e9dbc, pull: 140}
reported: "4.18"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      - {version: "2.8", source: release-ocm-2.13 has the fix}
