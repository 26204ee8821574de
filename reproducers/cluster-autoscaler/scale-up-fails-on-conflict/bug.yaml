name: scale-up-fails-on-conflict
title: A scale-up fails, and its pool is left alone for minutes, if anything else writes to the pool just then
cause: The autoscaler reads a pool's scale and updates it under that version, and takes a conflict for a failure of the pool.
topology: bare
component: cluster-autoscaler
jiraComponent: Cluster Autoscaler
fix: {commit: 1de216098674846ac4c77d12fc93e810aa892d42}
reported: "4.19"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.18", commit: 34730793bf4057072ed97b421e6b3af57166cc14, source: reproduced on release-4.18}
      - {version: "4.19", commit: 33b1498504745b15dff672a68f4005e35855cc4e, source: reproduced on release-4.19}
    fixed:
      - {version: "4.20", commit: 6b1d2ef88e19d32143d389de6999c765c7e30cad, source: not reproduced on release-4.20}
      - {version: "4.21", commit: 838a5957d0bebc33c7a0a8a7efd4f5dcb4098286, source: not reproduced on release-4.21}
      - {version: "4.22", commit: 521e545fb92e7138b2ce2bc05f871f53a6c112fb, source: not reproduced on release-4.22}
      - {version: "5.1", commit: 70920d3c6f5ff55d0eb72368767a81aea1a62abb, source: not reproduced on main}
