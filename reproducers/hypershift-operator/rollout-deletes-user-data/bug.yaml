name: rollout-deletes-user-data
title: On KubeVirt, a rollout deletes the user data that the old workers still need
cause: The operator deletes a pool's old user data as soon as a rollout begins.
trackers: [OCPBUGS-86494]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: 02c0659e4c791eb139431ba4bc0c8646fd09e0e3, pull: 8581}
reported: "4.22"
decides: report
cases:
  - name: report
    needs: lab
    affected:
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: reproduced on release-4.22}
