name: restart-clears-degraded
title: A restart makes the autoscaler's operator say that it is not Degraded, though the Machine API still is
cause: The operator counts failed checks only in memory, and reports that all is well until it has counted three again.
topology: bare
component: autoscaler-operator
jiraComponent: Cluster Autoscaler
introduced: ee3649454ef54a7570100f0ffb6fcb1a9e012a25
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.20", commit: 147e5a7ff20b46ade7dd932b47e06ca82729f5e8, source: reproduced on release-4.20}
      - {version: "4.21", commit: dec12ba632a4810b4ff43a9172f462a1dd291e44, source: reproduced on release-4.21}
      - {version: "4.22", commit: 260ea1b5967f47768a0727e8c84d451dc9de5ced, source: reproduced on release-4.22}
      - {version: "5.1", commit: 5673ba0dfb2487c5b1594892dbdb0b05244de815, source: reproduced on main}
    unaffected:
      - {version: "4.18", commit: 474ad65cde3d965a565d41cac5bfd96a92f880fa, source: not reproduced on release-4.18}
      - {version: "4.19", commit: dd778375334821fb94db695ec1963e2f7f001893, source: not reproduced on release-4.19}
