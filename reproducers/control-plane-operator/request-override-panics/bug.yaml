name: request-override-panics
title: The operator panics if the requests of a container that has none are overridden
cause: The operator copies the override into a map of requests that is nil.
trackers: [OCPBUGS-93785]
topology: bare
component: control-plane-operator
jiraComponent: HyperShift
introduced: 6e789c957400a832dc92c78a219e540b64573b7e
fix: {commit: bd27cab24c3904c16c20e98a2f18cddfb0d20748, pull: 8924}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.22", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: reproduced on release-4.22}
