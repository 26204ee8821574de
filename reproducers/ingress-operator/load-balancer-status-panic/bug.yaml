name: load-balancer-status-panic
title: The ingress operator panics on every pass over an IngressController whose status lacks its load balancer
cause: >-
  The operator never restores the load balancer in an IngressController's status, and reads it without a check for nil.
trackers: [OCPBUGS-43919]
topology: bare
component: ingress-operator
jiraComponent: Networking / router
fix: {commit: a35f1daf44c782ff89aa20a1446b9b4f196d1dc4, pull: 1189}
reported: "4.20"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.18", commit: fa958db6ac41da40aa032efa02cd4bb7365e59b9, source: reproduced on release-4.18}
      - {version: "4.19", commit: a3c5d8daff2a53d7e05649a31a233fa1f0cf0977, source: reproduced on release-4.19}
      - {version: "4.20", commit: f86aaea4136dfea16e62290bd50ecdd1a8b22b3f, source: reproduced on release-4.20}
    fixed:
      - {version: "4.21", commit: 3da316787326c64b8e844f7cb7da3a05b78a1337, source: not reproduced on release-4.21}
      - {version: "4.22", commit: 0c0c6484347beac1b187360a23c929819938db38, source: not reproduced on release-4.22}
      - {version: "5.1", commit: acca9642a81370bc1a587155f7e1e7998b7c5489, source: not reproduced on master}
