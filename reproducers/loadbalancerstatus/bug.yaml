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
      - {version: "4.18", source: release-4.18 lacks the fix}
      - {version: "4.19", source: release-4.19 lacks the fix}
      - {version: "4.20", source: release-4.20 lacks the fix}
    fixed:
      - {version: "4.21", source: release-4.21 has the fix}
      - {version: "4.22", source: release-4.22 has the fix}
