name: tls-profile-restart
title: The autoscaler's operator exits when a TLS profile changes that it was not asked to follow
cause: The operator shuts down at each change of the cluster's TLS profile, whatever tlsAdherence says.
trackers: [OCPBUGS-87827]
topology: bare
component: autoscaler-operator
jiraComponent: Cluster Autoscaler
introduced: 478f8905bca879837e72b1cf77cabeddd6f105a1
fix: {commit: f8fc286e8fe102766b191410e66dfc2554bbe17f, pull: 378}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.22", source: release-4.22 lacks the fix}
    fixed:
      - {version: "4.23", source: release-4.23 has the fix}
      - {version: "5.0", source: release-5.0 has the fix}
    unaffected:
      - {version: "4.18", source: release-4.18 never reads the profile}
      - {version: "4.19", source: release-4.19 never reads the profile}
      - {version: "4.20", source: release-4.20 never reads the profile}
      - {version: "4.21", source: release-4.21 never reads the profile}
