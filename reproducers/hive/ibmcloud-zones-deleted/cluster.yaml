apiVersion: v1
kind: Secret
metadata: {name: cloud-credentials}
stringData: {ibmcloud_api_key: not-a-real-one}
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
    ibmcloud: {region: us-south, credentialsSecretRef: {name: cloud-credentials}}
  clusterMetadata: {clusterID: demo, infraID: demo-x7k2, adminKubeconfigSecretRef: {name: demo-admin-kubeconfig}}
status:
  conditions:
    - {type: Unreachable, status: "False", reason: ClusterReachable}
---
apiVersion: hive.openshift.io/v1
kind: MachinePool
metadata: {name: demo-worker}
spec:
  name: worker
  clusterDeploymentRef: {name: demo}
  replicas: 3
  platform:
    ibmcloud: {type: bx2-4x16, zones: [us-south-1, us-south-2, us-south-3]}
