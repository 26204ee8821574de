name: rollout-never-finishes
title: A NodePool stays in UpdatingVersion after its rollout has finished
trackers: [OCPBUGS-92013]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: 6de31aad2c7491bd0ed9cb83ee6f7c4d99173a32, pull: 8821}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      - {version: "2.8", source: release-4.18 never had the fault}
      - {version: "2.9", source: release-4.19 never had the fault}
      - {version: "2.10", source: release-4.20 never had the fault}
      - {version: "2.11", source: release-4.21 never had the fault}
      - {version: "2.17", source: release-4.22 never had the fault}
      - {version: "5.0", source: release-5.0 has the fix}
