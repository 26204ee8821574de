name: kubeconfig-distrusts-cert
title: New workers cannot join once the API server has a custom serving certificate
cause: The operator puts only the cluster's root authority into the bootstrap and admin kubeconfigs.
trackers: [OCPBUGS-84555]
topology: bare
component: control-plane-operator
jiraComponent: HyperShift
fix: {commit: 39f04eb0d61faac3ea4239ea22ecc59a3dc0d85b, pull: 8311}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.22", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: reproduced on release-4.22}
