name: default-storage-class-forced
title: On KubeVirt, a user's choice of another default storage class is undone
cause: The operator marks its own storage class as the default in every pass.
trackers: [OCPBUGS-43444]
topology: bare
component: config-operator
jiraComponent: HyperShift
fix: {commit: c135e0c47b37c264fe7a130aa0ed6fb7fcf2b704, pull: 8597}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "4.22", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: reproduced on release-4.22}
