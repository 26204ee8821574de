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
{{range list "demo" "unpreserved"}}
---
# The hub's side of the link is on AWS, whatever the cluster's platform.
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  name: {{.}}
  finalizers: [hive.openshift.io/private-link]
spec:
  clusterName: {{.}}
  baseDomain: lab.invalid
  preserveOnDelete: {{eq . "demo"}}
  platform:
    gcp: {region: us-east1, credentialsSecretRef: {name: clouds}, privateServiceConnect: {enabled: true}}
  clusterMetadata: {clusterID: demo, infraID: demo-x7k2, adminKubeconfigSecretRef: {name: demo-admin-kubeconfig}}
status:
  platformStatus:
    aws: {privateLink: {hostedZoneID: Z0123456789}}
{{end}}
