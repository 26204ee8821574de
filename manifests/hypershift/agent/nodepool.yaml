# With no agentLabelSelector, the pool takes any Agent of the namespace.
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: cluster-a
spec:
  clusterName: cluster-a
  replicas: 4
  release:
    image: quay.io/openshift-release-dev/ocp-release:4.18.0-multi
  management:
    upgradeType: InPlace
  # A disruption budget would otherwise hold a cluster's last workers for ever.
  nodeDrainTimeout: 1m
  nodeVolumeDetachTimeout: 1m
  nodeLabels:
    repro-role: cluster-a-worker
  platform:
    type: Agent
    agent: {}
