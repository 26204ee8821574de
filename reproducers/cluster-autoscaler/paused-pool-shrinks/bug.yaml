name: paused-pool-shrinks
title: The autoscaler removes nodes from a pool that is paused
cause: The autoscaler does not look at the annotation that pauses a MachineDeployment.
trackers: [OCPBUGS-78152]
topology: bare
component: cluster-autoscaler
jiraComponent: Cluster Autoscaler
fix: {commit: 8d931e6837fc9a0618fe0548729a4f27fcbf7775, pull: 409}
backports:
  - {branch: release-4.18, commit: 34730793bf4057072ed97b421e6b3af57166cc14, tracker: OCPBUGS-78699}
  - {branch: release-4.19, commit: 33b1498504745b15dff672a68f4005e35855cc4e, tracker: OCPBUGS-78697}
  - {branch: release-4.20, commit: 6b1d2ef88e19d32143d389de6999c765c7e30cad, tracker: OCPBUGS-78690}
  - {branch: release-4.21, commit: 838a5957d0bebc33c7a0a8a7efd4f5dcb4098286, tracker: OCPBUGS-78684}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    # A faulty autoscaler may take a few more scans to get to this pool.
    window: 5s
    affected:
      - {version: "4.18.0", source: released on 2025-02-25 and the backport came on 2026-03-30}
      - {version: "4.19.0", source: released on 2025-06-17 and the backport came on 2026-03-30}
      - {version: "4.20.0", source: released on 2025-10-21 and the backport came on 2026-03-24}
      - {version: "4.21.0", source: released on 2026-02-03 and the backport came on 2026-03-24}
    fixed:
      - {version: "4.18", since: 2026-04-01, commit: 34730793bf4057072ed97b421e6b3af57166cc14, source: not reproduced on release-4.18}
      - {version: "4.19", since: 2026-04-01, commit: 33b1498504745b15dff672a68f4005e35855cc4e, source: not reproduced on release-4.19}
      - {version: "4.20", since: 2026-03-26, commit: 6b1d2ef88e19d32143d389de6999c765c7e30cad, source: not reproduced on release-4.20}
      - {version: "4.21", since: 2026-03-26, commit: 838a5957d0bebc33c7a0a8a7efd4f5dcb4098286, source: not reproduced on release-4.21}
      - {version: "4.22", commit: 521e545fb92e7138b2ce2bc05f871f53a6c112fb, source: not reproduced on release-4.22}
      - {version: "5.1", commit: 70920d3c6f5ff55d0eb72368767a81aea1a62abb, source: not reproduced on main}
