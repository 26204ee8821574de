apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata: {name: workers}
spec:
  clusterName: demo
  release: {image: {{quote .Values.ReleaseImage}}}
  replicas: 2
  platform: {type: Agent}
  management: {upgradeType: Replace}
