apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata: {name: workers}
spec:
  clusterName: demo
  release: {image: {{quote .Values.ReleaseImage}}}
  replicas: 2
  platform:
    type: KubeVirt
    kubevirt:
      rootVolume: {type: Persistent, persistent: {size: 32Gi}, diskImage: {containerDiskImage: lab.invalid/rhcos}}
      additionalNetworks: [{name: default/lan}]
  management: {upgradeType: Replace}
