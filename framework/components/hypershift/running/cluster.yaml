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
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata:
  name: demo
  # Without it, some operators look this image up in a payload on quay.io, and end their pass there.
  annotations: {hypershift.openshift.io/capi-manager-image: lab.invalid/cluster-capi-controllers}
spec:
  release: {image: {{quote .Values.ReleaseImage}}}
  pullSecret: {name: pull-secret}
  infraID: demo
  dns: {baseDomain: lab.invalid}
  platform: {type: Agent, agent: {agentNamespace: {{.Namespace}}}}
  services:
{{- range list "APIServer" "OAuthServer" "Konnectivity" "Ignition"}}
    - {service: {{.}}, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.1}}}
{{- end}}
