name: condition-overwritten
title: The config operator erases a condition that another controller has just written
cause: The operator patches the whole list of conditions from what it read earlier, without a lock.
trackers: [OCPBUGS-86306]
topology: bare
component: config-operator
jiraComponent: HyperShift
introduced: 58409ef4a8ae13734433ba29ad0f68b00d35b8ef
fix: {commit: 11467677e18503aed10721c70eb709fc5d073282, pull: 8562}
backports:
  - {branch: release-4.22, commit: 5cb873528a4bf4b181c7258516294f0a8d774345, tracker: OCPBUGS-86912}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.21", commit: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8, source: reproduced on release-4.21}
    fixed:
      - {version: "4.22", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
      - {version: "5.1", commit: 3ee9615567acffaf3e3ee25c2ca2942d650565cf, source: not reproduced on main}
    unaffected:
      - {version: "4.18", source: lacks the commit that brought it}
      - {version: "4.19", source: lacks the commit that brought it}
      - {version: "4.20", source: lacks the commit that brought it}
