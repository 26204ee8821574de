name: agent-shared-namespace
title: Agent clusters that share a namespace get 2 of 4 workers, with the others stuck in "Removing from cluster"
topology: agent
component: agent-provider
jiraComponent: HyperShift / Agent
shipsWith: mce
reported: "4.18"
workaround: Give every NodePool an agentLabelSelector that matches only its own hosts, or every cluster its own agentNamespace. Remove the agentMachineRef label from an unbound Agent whose AgentMachine is gone.
decides: machine-deleted
cases:
  - name: report
    affected:
      - version: "2.8"
        commit: c59d4422a1033ce75cf364b806be3d120130e5d5
        source: reproduced on release-ocm-2.13
      - version: "2.9"
        commit: 5b9024f5216af25fa929d5edbd658e966eecd409
        source: reproduced on release-ocm-2.14
      - version: "2.10"
        commit: c9e1cc7e5170dd33b931d9b5050047bbe8576008
        source: reproduced on release-ocm-2.15
      - version: "2.11"
        commit: aaed8558a711c2d69132559d4574a3b63b7fd2a9
        source: reproduced on release-ocm-2.16
      - version: "2.17"
        commit: 7c8b3d95f3f2271190cedd7ff6e5c8b8f241f1bb
        source: reproduced on release-ocm-2.17
      - version: "5.0"
        source: the design is unchanged in cluster-api-provider-agent 79696ce0, the head of backplane-5.0
      - version: "5.1"
        commit: 79696ce0764acd8ef785073d32c0d39f8ada753e
        source: reproduced on master
  - name: machine-deleted
    needs: real-component
    affected:
      - version: "2.8"
        commit: c59d4422a1033ce75cf364b806be3d120130e5d5
        source: reproduced on release-ocm-2.13
    fixed:
      - version: "2.9"
        commit: 5b9024f5216af25fa929d5edbd658e966eecd409
        source: not reproduced on release-ocm-2.14
      - {version: "2.10", commit: c9e1cc7e5170dd33b931d9b5050047bbe8576008, source: not reproduced on release-ocm-2.15}
      - {version: "2.11", commit: aaed8558a711c2d69132559d4574a3b63b7fd2a9, source: not reproduced on release-ocm-2.16}
      - {version: "2.17", commit: 7c8b3d95f3f2271190cedd7ff6e5c8b8f241f1bb, source: not reproduced on release-ocm-2.17}
      - {version: "5.1", commit: 79696ce0764acd8ef785073d32c0d39f8ada753e, source: not reproduced on master}
  - name: workaround
