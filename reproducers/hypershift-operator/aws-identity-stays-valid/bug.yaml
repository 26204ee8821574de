name: aws-identity-stays-valid
title: An AWS cluster goes on reporting a valid identity provider after its control plane can no longer tell
cause: The operator keeps the condition's last status whenever the control plane reports Unknown.
trackers: [OCPBUGS-66325]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: 780f88b8979b363b5e65665242a9297fbaf806a7, pull: 7352}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
