apiVersion: v1
kind: ConfigMap
metadata:
  name: pods-workers
  labels:
    hypershift.openshift.io/kubeletconfig-config: "true"
    hypershift.openshift.io/mirrored-config: "true"
    hypershift.openshift.io/nodePool: workers
data:
  config: |
    {apiVersion: machineconfiguration.openshift.io/v1, kind: KubeletConfig, metadata: {name: pods},
     spec: {kubeletConfig: {maxPods: 100}}}
