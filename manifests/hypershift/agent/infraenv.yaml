# One for each cluster, named after it. With no clusterRef, its hosts register unbound.
apiVersion: agent-install.openshift.io/v1beta1
kind: InfraEnv
metadata:
  name: cluster-a
spec:
  pullSecretRef:
    name: pull-secret
  agentLabels:
    repro-role: cluster-a-worker
  nmStateConfigLabelSelector:
    matchLabels:
      infraenvs.agent-install.openshift.io: cluster-a
