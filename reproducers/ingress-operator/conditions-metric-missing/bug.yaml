name: conditions-metric-missing
title: After the ingress operator restarts, the metric that its alerts rest on is gone
cause: The operator sets the metric only when it changes an IngressController's status, and a restart changes none.
trackers: [OCPBUGS-61508]
topology: bare
component: ingress-operator
jiraComponent: Networking / router
fix: {commit: 8773f8f65be6da42fadbae9b358e082efec8fca5, pull: 1290}
backports:
  - {branch: release-4.19, commit: 7ce99b2c11f456e0e6e3cfa80ebf7682466eb0ea, tracker: OCPBUGS-65723}
  - {branch: release-4.20, commit: 21bea5b51e3729694c91343b130da3b0d36da230, tracker: OCPBUGS-65664}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.18", commit: fa958db6ac41da40aa032efa02cd4bb7365e59b9, source: reproduced on release-4.18}
      - {version: "4.19.0", source: released on 2025-06-17 and the backport came on 2025-12-19}
      - {version: "4.20.0", source: released on 2025-10-21 and the backport came on 2025-12-04}
    fixed:
      - {version: "4.19", since: 2025-12-21, commit: a3c5d8daff2a53d7e05649a31a233fa1f0cf0977, source: not reproduced on release-4.19}
      - {version: "4.20", since: 2025-12-06, commit: f86aaea4136dfea16e62290bd50ecdd1a8b22b3f, source: not reproduced on release-4.20}
      - {version: "4.21", commit: 3da316787326c64b8e844f7cb7da3a05b78a1337, source: not reproduced on release-4.21}
      - {version: "4.22", commit: 0c0c6484347beac1b187360a23c929819938db38, source: not reproduced on release-4.22}
      - {version: "5.1", commit: acca9642a81370bc1a587155f7e1e7998b7c5489, source: not reproduced on master}
