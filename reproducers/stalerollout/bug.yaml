name: rollout-never-finishes
title: A NodePool stays in UpdatingVersion after its rollout has finished
trackers: [OCPBUGS-92013]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
introduced: b593a0274c8ad3c668b75a865a447884d0463cd2
fix: {commit: 6de31aad2c7491bd0ed9cb83ee6f7c4d99173a32, pull: 8821}
reported: "5.0"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      - {version: "5.0", source: release-5.0 has the fix}
    unaffected:
      - {version: "2.8", source: release-4.18 lacks the commit that brought it}
      - {version: "2.9", source: release-4.19 lacks the commit that brought it}
      - {version: "2.10", source: release-4.20 lacks the commit that brought it}
      - {version: "2.11", source: release-4.21 lacks the commit that brought it}
      - {version: "2.17", source: release-4.22 lacks the commit that brought it}
