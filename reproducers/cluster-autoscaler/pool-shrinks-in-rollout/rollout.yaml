# The rollout has just begun: the new revision's first Machine is yet to be made.
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineSet
metadata:
  name: workers-2
  labels: {cluster.x-k8s.io/deployment-name: workers}
  annotations: {machinedeployment.clusters.x-k8s.io/revision: "2"}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment, name: workers}]
spec: {clusterName: demo, selector: {}, replicas: 1}
