apiVersion: hive.openshift.io/v1
kind: MachinePool
metadata: {name: demo-worker}
spec:
  name: worker
  clusterDeploymentRef: {name: demo}
  replicas: 1
  platform:
    aws:
      type: m6a.xlarge
      zones: [us-east-1a]
      rootVolume: {size: 120, type: gp3}
