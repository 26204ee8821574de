# Hive divides the bounds over the zones: minimum [4 3 3], maximum [4 4 4].
apiVersion: hive.openshift.io/v1
kind: MachinePool
metadata:
  name: spoke-worker
spec:
  clusterDeploymentRef:
    name: spoke
  name: worker
  autoscaling:
    minReplicas: 10
    maxReplicas: 12
  platform:
    gcp:
      type: n2-standard-2 # 2 CPUs, 8 GiB
      zones: [us-central1-a, us-central1-b, us-central1-c]
      osDisk:
        diskSizeGB: 128
        diskType: pd-ssd
