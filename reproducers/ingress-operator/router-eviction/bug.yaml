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
        commit: fa958db6ac41da40aa032efa02cd4bb7365e59b9
        source: reproduced on release-4.18
      - version: "4.19"
        commit: a3c5d8daff2a53d7e05649a31a233fa1f0cf0977
        source: reproduced on release-4.19
      - version: "4.20"
        commit: f86aaea4136dfea16e62290bd50ecdd1a8b22b3f
        source: reproduced on release-4.20
      - version: "4.21"
        commit: 3da316787326c64b8e844f7cb7da3a05b78a1337
        source: reproduced on release-4.21
      - version: "4.22"
        commit: 0c0c6484347beac1b187360a23c929819938db38
        source: reproduced on release-4.22
      - version: "5.0"
        source: cluster-ingress-operator acca9642a has the same placement rules and evictor as 4.20
      - {version: "5.1", commit: acca9642a81370bc1a587155f7e1e7998b7c5489, source: reproduced on master}
  - name: workaround
