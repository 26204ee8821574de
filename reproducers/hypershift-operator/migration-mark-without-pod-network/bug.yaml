name: migration-mark-without-pod-network
title: KubeVirt workers without the pod network are marked for migration over it, and their pods get no address
cause: The operator marks every virtual machine for live migration over the pod network.
trackers: [OCPBUGS-66205]
topology: bare
component: hypershift-operator
jiraComponent: HyperShift
shipsWith: mce
fix: {commit: a710463965f97c64e6a83b703145367165fa2ba0, pull: 7308}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      - {version: "2.17", commit: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1, source: not reproduced on release-4.22}
