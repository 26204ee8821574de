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
    azure:
      type: Standard_D2s_v3 # 2 CPUs, 8 GiB
      zones: ["1", "2", "3"]
      outboundType: Loadbalancer
      osDisk:
        diskSizeGB: 128
        diskType: Premium_LRS
