{{range list "old" "new"}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{.}}}
data:
  tuning: |
    apiVersion: performance.openshift.io/v2
    kind: PerformanceProfile
    metadata: {name: {{.}}}
    spec:
      cpu: {reserved: "0", isolated: 1-3}
      nodeSelector: {node-role.kubernetes.io/worker: ""}
{{end}}
{{range list "workers" "control"}}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata: {name: {{.}}}
spec:
  clusterName: demo
  release: {image: {{quote $.Values.ReleaseImage}}}
  replicas: 2
  platform: {type: Agent}
  management: {upgradeType: Replace}
  tuningConfig: [{name: old}]
{{end}}
