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
      - {version: "4.22", commit: 260ea1b5967f47768a0727e8c84d451dc9de5ced, source: reproduced on release-4.22}
    fixed:
      - {version: "4.23", source: release-4.23 has the fix}
      - {version: "5.0", source: release-5.0 has the fix}
      - {version: "5.1", commit: 5673ba0dfb2487c5b1594892dbdb0b05244de815, source: not reproduced on main}
    unaffected:
      - {version: "4.18", commit: 474ad65cde3d965a565d41cac5bfd96a92f880fa, source: not reproduced on release-4.18}
      - {version: "4.19", commit: dd778375334821fb94db695ec1963e2f7f001893, source: not reproduced on release-4.19}
      - {version: "4.20", commit: 147e5a7ff20b46ade7dd932b47e06ca82729f5e8, source: not reproduced on release-4.20}
      - {version: "4.21", commit: dec12ba632a4810b4ff43a9172f462a1dd291e44, source: not reproduced on release-4.21}
