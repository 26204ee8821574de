apiVersion: v1
kind: Secret
metadata: {name: token-workers-new}
# The payload is an empty Ignition configuration, compressed and encoded.
stringData: {payload: H4sIAAAAAAAAA6uuBQBDv6ajAgAAAA==, release-version: 4.22.0}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineSet
metadata:
  name: workers
  annotations:
    hypershift.openshift.io/nodePoolCurrentConfigVersion: old
    hypershift.openshift.io/nodePoolTargetConfigVersion: old
spec:
  clusterName: demo
  selector: {matchLabels: {pool: workers}}
  template: {spec: {clusterName: demo, bootstrap: {}, infrastructureRef: {}}}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  name: worker-a
  labels: {pool: workers}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet, name: workers, controller: true}]
spec: {clusterName: demo, bootstrap: {}, infrastructureRef: {}}
status: {nodeRef: {kind: Node, name: worker-a}}
