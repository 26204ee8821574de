apiVersion: v1
kind: ConfigMap
metadata:
  name: dependent
  ownerReferences: [{apiVersion: capi-provider.agent-install.openshift.io/v1beta1, kind: AgentCluster, name: demo}]
