{{range list "hive" .Namespace}}
---
apiVersion: v1
kind: Secret
metadata: {namespace: {{.}}, name: clouds}
stringData:
  aws_access_key_id: not-a-real-one
  aws_secret_access_key: not-a-real-one
  osServiceAccount.json: '{"type": "service_account", "project_id": "demo"}'
{{end}}
---
# The hub's side of the link is on AWS, whatever the cluster's platform.
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  name: demo
  finalizers: [hive.openshift.io/private-link]
spec:
  clusterName: demo
  baseDomain: lab.invalid
  preserveOnDelete: true
  platform:
    gcp: {region: us-east1, credentialsSecretRef: {name: clouds}, privateServiceConnect: {enabled: true}}
  clusterMetadata: {clusterID: demo, infraID: demo-x7k2, adminKubeconfigSecretRef: {name: demo-admin-kubeconfig}}
status:
  platformStatus:
    aws: {privateLink: {hostedZoneID: Z0123456789}}
