name: custom-kubeconfig-wrong-port
title: The kubeconfig for a custom DNS name has a port on which the API server is not published
cause: The operator takes the port of the API server's pod, not the one under which it is published.
trackers: [OCPBUGS-72258]
topology: bare
component: control-plane-operator
jiraComponent: HyperShift
introduced: 712c702c3a277308e966c83d3fa89b722adc71c3
fix: {commit: 88a0b597ebf615f8bd1ca599678597fe3b9373d6, pull: 7470}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
