name: login-ignores-dns-name
title: The OAuth server tells users to log in at the API server's address, not at its custom name
cause: The operator builds the OAuth server's login URL from the endpoint alone.
trackers: [OCPBUGS-81312]
topology: bare
component: control-plane-operator
jiraComponent: HyperShift
introduced: 712c702c3a277308e966c83d3fa89b722adc71c3
fix: {commit: 3a77cc35b9b10c9c8944aeee5e02850e809b5f01, pull: 8433}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
