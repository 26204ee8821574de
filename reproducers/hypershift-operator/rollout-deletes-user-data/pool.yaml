apiVersion: v1
kind: ConfigMap
metadata: {name: kubelet}
data:
  config: |
    {apiVersion: machineconfiguration.openshift.io/v1, kind: KubeletConfig, metadata: {name: pods},
     spec: {kubeletConfig: {maxPods: 100}}}
---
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
  management: {upgradeType: Replace}
