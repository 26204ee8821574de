name: pull-secrets-come-back
title: Service accounts go on getting pull secrets for an image registry that was removed
cause: The operator writes the controller manager's whole configuration again, without the config operator's change.
trackers: [OCPBUGS-79539]
topology: bare
component: control-plane-operator
jiraComponent: HyperShift
introduced: 6e789c957400a832dc92c78a219e540b64573b7e
fix: {commit: e087807cc1452aeb20a73ee4580238cbcfd29b06, pull: 8072}
backports:
  - {branch: release-4.20, commit: 087c01d753e14d7e1916c6a7b603295ac30ba260, tracker: OCPBUGS-82069}
  - {branch: release-4.21, commit: a4bc7b0f48c6b470164a1990b44c7eb6a152670c, tracker: OCPBUGS-81836}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
