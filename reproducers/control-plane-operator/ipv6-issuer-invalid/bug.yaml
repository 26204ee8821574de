name: ipv6-issuer-invalid
title: The API server cannot start if OAuth is published on an IPv6 address
cause: The operator joins the OAuth server's address and port without brackets.
trackers: [OCPBUGS-100140]
topology: bare
component: control-plane-operator
jiraComponent: HyperShift
fix: {commit: 4e24850ae1101f30f2be26e6c46bc771ee167c76, pull: 9120}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
