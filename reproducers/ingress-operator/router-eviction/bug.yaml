name: router-eviction
title: A SingleReplica KubeVirt cluster with two routers evicts them for ever
topology: kubevirt
component: ingress-operator
jiraComponent: Networking / router
reported: 4.20.10
workaround: Set spec.infrastructureAvailabilityPolicy to HighlyAvailable on the HostedCluster, or keep the default IngressController at one replica.
decides: report
cases:
  - name: report
    affected:
      - version: "4.18"
        source: cluster-ingress-operator fa958db6a has the same placement rules and evictor as 4.20
      - version: "4.19"
        source: cluster-ingress-operator a3c5d8daf has the same placement rules and evictor as 4.20
      - version: "4.20"
        source: the report, on 4.20.10, and a lab run of cluster-ingress-operator f86aaea41
      - version: "4.21"
        source: cluster-ingress-operator 3da316787 has the same placement rules and evictor as 4.20
      - version: "4.22"
        source: cluster-ingress-operator 0c0c64843 has the same placement rules and evictor as 4.20
      - version: "5.0"
        source: cluster-ingress-operator acca9642a has the same placement rules and evictor as 4.20
  - name: workaround
