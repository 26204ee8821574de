name: pool-shrinks-in-rollout
title: The autoscaler scales a NodePool down in the middle of its upgrade
cause: The autoscaler takes nodes from a MachineDeployment even while an older MachineSet of it has replicas.
trackers: [OCPBUGS-60790]
topology: bare
component: cluster-autoscaler
jiraComponent: Cluster Autoscaler
fix: {commit: 31b44d965022987eb32dd46fe9cfc4c111ecec50, pull: 380}
backports:
  - {branch: release-4.19, commit: 5c941156e712ec383b19df14a702710a04da487b, tracker: OCPBUGS-63603}
  - {branch: release-4.20, commit: 9681198599a62337ae10035803cd6e04f13d5c04, tracker: OCPBUGS-63495}
reported: "4.18"
decides: report
cases:
  - name: report
    needs: lab
    # A faulty autoscaler may take a few more scans to get to this pool.
    window: 5s
    affected:
      - {version: "4.18", commit: 34730793bf4057072ed97b421e6b3af57166cc14, source: reproduced on release-4.18}
      - {version: "4.19.0", source: released on 2025-06-17 and the backport came on 2025-12-03}
      - {version: "4.20.0", source: released on 2025-10-21 and the backport came on 2025-12-01}
    fixed:
      - {version: "4.19", since: 2025-12-05, commit: 33b1498504745b15dff672a68f4005e35855cc4e, source: not reproduced on release-4.19}
      - {version: "4.20", since: 2025-12-03, commit: 6b1d2ef88e19d32143d389de6999c765c7e30cad, source: not reproduced on release-4.20}
      - {version: "4.21", commit: 838a5957d0bebc33c7a0a8a7efd4f5dcb4098286, source: not reproduced on release-4.21}
      - {version: "4.22", commit: 521e545fb92e7138b2ce2bc05f871f53a6c112fb, source: not reproduced on release-4.22}
      - {version: "5.1", commit: 70920d3c6f5ff55d0eb72368767a81aea1a62abb, source: not reproduced on main}
