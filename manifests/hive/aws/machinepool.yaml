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
    aws:
      type: m6a.large # 2 CPUs, 8 GiB
      zones: [us-east-2a, us-east-2b, us-east-2c]
      rootVolume:
        size: 120
        type: gp3
