# Cluster API holds a Machine that is being deleted with its finalizer.
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  name: worker
  labels: {cluster.x-k8s.io/cluster-name: demo}
  finalizers: [machine.cluster.x-k8s.io]
spec:
  clusterName: demo
  bootstrap: {dataSecretName: user-data-1}
  infrastructureRef:
    {apiVersion: capi-provider.agent-install.openshift.io/v1beta1, apiGroup: capi-provider.agent-install.openshift.io,
     kind: AgentMachine, namespace: {{.Namespace}}, name: worker}
---
apiVersion: capi-provider.agent-install.openshift.io/v1beta1
kind: AgentMachine
metadata:
  name: worker
  # Some providers know their Machine only under the version that they were built with.
  ownerReferences:
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: Machine, name: worker}
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine, name: worker}
spec: {}
