apiVersion: v1
kind: Secret
metadata: {name: cloud-credentials}
stringData: {aws_access_key_id: not-a-real-one, aws_secret_access_key: not-a-real-one}
---
# A fake install has written the generic metadata, and not yet that of AWS. The second finalizer keeps the object to
# look at.
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  name: demo
  annotations: {hive.openshift.io/fake-cluster: "true"}
  finalizers: [hive.openshift.io/deprovision, example.com/keep]
spec:
  clusterName: demo
  baseDomain: lab.invalid
  platform:
    aws: {region: us-east-1, credentialsSecretRef: {name: cloud-credentials}}
  clusterMetadata: {clusterID: demo, infraID: demo-x7k2, adminKubeconfigSecretRef: {name: demo-admin-kubeconfig}}
---
# The same, but not fake.
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  name: real
  finalizers: [hive.openshift.io/deprovision]
spec:
  clusterName: real
  baseDomain: lab.invalid
  platform:
    aws: {region: us-east-1, credentialsSecretRef: {name: cloud-credentials}}
  clusterMetadata: {clusterID: real, infraID: real-m4p9, adminKubeconfigSecretRef: {name: real-admin-kubeconfig}}
