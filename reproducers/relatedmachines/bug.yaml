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
      - {version: "4.18", source: release-4.18 lacks the fix}
      - {version: "4.19", source: release-4.19 lacks the fix}
      - {version: "4.20", source: release-4.20 lacks the fix}
      - {version: "4.21", source: release-4.21 lacks the fix}
      - {version: "4.22", source: release-4.22 lacks the fix}
    fixed:
      - {version: "4.23", source: release-4.23 has the fix}
      - {version: "5.0", source: release-5.0 has the fix}
