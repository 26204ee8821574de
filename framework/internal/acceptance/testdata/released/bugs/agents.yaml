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
        source: the report, and a lab run of cluster-api-provider-agent c59d4422; a pool without a selector takes any Agent by design
      - version: "2.9"
        source: the same design as in 2.8 and 2.10
      - version: "2.10"
        source: a lab run of cluster-api-provider-agent c9e1cc7e
      - version: "2.11"
        source: the design is unchanged in cluster-api-provider-agent 79696ce0
      - version: "2.17"
        source: the design is unchanged in cluster-api-provider-agent 79696ce0
  - name: machine-deleted
    needs: real-component
    affected:
      - version: "2.8"
        source: a lab run of cluster-api-provider-agent c59d4422, which labels an Agent again after releasing it
    fixed:
      - version: "2.9"
        source: cluster-api-provider-agent c0cf0393
  - name: workaround
