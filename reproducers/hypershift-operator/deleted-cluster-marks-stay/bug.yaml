name: deleted-cluster-marks-stay
title: Annotations of deleted clusters pile up on a shared Secret, until it cannot be written
cause: The operator removes a cluster's annotations only in a pass that finds its HostedControlPlane being deleted.
trackers: [OCPBUGS-78184]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
introduced: 708a3db1400956ed71a64b1a32745a4a9a86f284
fix: {commit: 8d02111979400df222e197f9646c6fea2a67b5cc, pull: 7913}
backports:
  - {branch: release-4.20, commit: 7b79550a024e0382ee281f8af54616fe8d77140d, tracker: OCPBUGS-78979}
  - {branch: release-4.21, commit: c22f587e73d0f1e5771d93101da5b7a49f88c7b5, tracker: OCPBUGS-78957}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      - {version: "2.10", commit: 4f00c5f00769e3df079e94a464b90cae06fbb7a4, source: not reproduced on release-4.20}
      - {version: "2.11", commit: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8, source: not reproduced on release-4.21}
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
      - {version: "5.1", commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, source: not reproduced on main}
    unaffected:
      - {version: "2.8", source: lacks the commit that brought it}
      - {version: "2.9", source: lacks the commit that brought it}
