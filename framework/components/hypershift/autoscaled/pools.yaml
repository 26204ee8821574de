{{range $pool := list "workers" "control"}}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: {{$pool}}
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "2"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "4"
spec:
  clusterName: demo
  template: {}
  replicas: 2
  selector: {matchLabels: {cluster.x-k8s.io/deployment-name: {{$pool}}}}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineSet
metadata:
  name: {{$pool}}-1
  labels: {cluster.x-k8s.io/deployment-name: {{$pool}}}
  annotations: {machinedeployment.clusters.x-k8s.io/revision: "1"}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment, name: {{$pool}}}]
spec: {clusterName: demo, selector: {}, replicas: 2}
{{range $name := list (print $pool "-a") (print $pool "-b")}}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  name: {{$name}}
  labels: {cluster.x-k8s.io/deployment-name: {{$pool}}}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet, name: {{$pool}}-1}]
spec: {clusterName: demo, bootstrap: {}, infrastructureRef: {}, providerID: "lab://{{$name}}"}
status: {nodeRef: {kind: Node, name: {{$name}}}}
---
apiVersion: v1
kind: Node
metadata: {name: {{$name}}}
spec: {providerID: "lab://{{$name}}"}
status:
  capacity: {cpu: "4", memory: 16Gi, pods: "250"}
  conditions: [{type: Ready, status: "True"}]
{{end}}
{{end}}
