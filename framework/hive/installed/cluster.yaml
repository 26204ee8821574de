apiVersion: v1
kind: Secret
metadata: {name: demo-admin-kubeconfig}
stringData:
  kubeconfig: {{quote .SpokeKubeconfig}}
---
# Hive dials AWS only for what a pool leaves out, such as its zones.
apiVersion: v1
kind: Secret
metadata: {name: cloud-credentials}
stringData: {aws_access_key_id: not-a-real-one, aws_secret_access_key: not-a-real-one}
---
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  name: demo
  labels: {hive.openshift.io/version: 4.21.0}
spec:
  clusterName: demo
  baseDomain: lab.invalid
  installed: true
  platform:
    aws: {region: us-east-1, credentialsSecretRef: {name: cloud-credentials}}
  clusterMetadata:
    clusterID: 00000000-0000-0000-0000-000000000000
    infraID: demo-x7k2
    adminKubeconfigSecretRef: {name: demo-admin-kubeconfig}
status:
  conditions:
    - {type: Unreachable, status: "False", reason: ClusterReachable}
