name: inspect-omits-machines
title: Inspecting the autoscaler's operator gathers none of the MachineSets and Machines that it scales
cause: The operator's related objects are a fixed list, which has no MachineSet and no Machine.
trackers: [OCPBUGS-52155]
topology: bare
component: autoscaler-operator
jiraComponent: Cluster Autoscaler
fix: {commit: 825c44c051df38bbf98c9fcc885a0288204edfe1, pull: 369}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.18", commit: 474ad65cde3d965a565d41cac5bfd96a92f880fa, source: reproduced on release-4.18}
      - {version: "4.19", commit: dd778375334821fb94db695ec1963e2f7f001893, source: reproduced on release-4.19}
      - {version: "4.20", commit: 147e5a7ff20b46ade7dd932b47e06ca82729f5e8, source: reproduced on release-4.20}
      - {version: "4.21", commit: dec12ba632a4810b4ff43a9172f462a1dd291e44, source: reproduced on release-4.21}
      - {version: "4.22", commit: 260ea1b5967f47768a0727e8c84d451dc9de5ced, source: reproduced on release-4.22}
    fixed:
      - {version: "4.23", source: release-4.23 has the fix}
      - {version: "5.0", source: release-5.0 has the fix}
      - {version: "5.1", commit: 5673ba0dfb2487c5b1594892dbdb0b05244de815, source: not reproduced on main}
