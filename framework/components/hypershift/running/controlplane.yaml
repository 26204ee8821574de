{apiVersion: v1, kind: Namespace, metadata: {name: {{.Namespace}}-demo}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: capi-provider-role}
rules: [{apiGroups: [agent-install.openshift.io], resources: [agents], verbs: ["*"]}]
---
apiVersion: v1
kind: Secret
metadata: {name: pull-secret}
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
# It is parsed, and never dialled.
apiVersion: v1
kind: Secret
metadata: {name: demo-admin-kubeconfig}
stringData:
  kubeconfig: |
    apiVersion: v1
    kind: Config
    clusters: [{name: demo, cluster: {server: "https://api.demo.lab.invalid:6443"}}]
    users: [{name: admin, user: {}}]
    contexts: [{name: admin, context: {cluster: demo, user: admin}}]
    current-context: admin
---
apiVersion: v1
kind: Secret
metadata: {namespace: {{.Namespace}}-demo, name: ignition-server-ca-cert}
stringData: {tls.crt: none}
---
apiVersion: v1
kind: Service
metadata: {namespace: {{.Namespace}}-demo, name: ignition-server-proxy}
spec: {type: NodePort, ports: [{port: 443}]}
{{range list "core-0" "core-1"}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  namespace: {{$.Namespace}}-demo
  name: {{.}}
  labels: {hypershift.openshift.io/core-ignition-config: "true"}
{{end}}
