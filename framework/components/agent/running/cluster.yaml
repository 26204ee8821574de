apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata: {name: demo}
spec:
  dns: {baseDomain: lab.invalid}
  pullSecret: {name: pull-secret}
  # The provider has no use for the rest, which HyperShift's CRD requires.
  releaseImage: lab.invalid/release:4.20.0
  infraID: demo
  issuerURL: https://kubernetes.default.svc
  sshKey: {}
  platform: {type: Agent, agent: {agentNamespace: {{.Namespace}}}}
  etcd: {managementType: Managed, managed: {storage: {type: PersistentVolume}}}
  services:
{{- range list "APIServer" "OAuthServer" "Konnectivity" "Ignition"}}
    - {service: {{.}}, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.1}}}
{{- end}}
status: {kubeConfig: {name: admin-kubeconfig, key: kubeconfig}}
---
# The references have the fields of both v1beta1 and v1beta2.
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: demo}
spec:
  controlPlaneRef:
    {apiVersion: hypershift.openshift.io/v1beta1, apiGroup: hypershift.openshift.io, kind: HostedControlPlane,
     namespace: {{.Namespace}}, name: demo}
  infrastructureRef:
    {apiVersion: capi-provider.agent-install.openshift.io/v1beta1, apiGroup: capi-provider.agent-install.openshift.io,
     kind: AgentCluster, namespace: {{.Namespace}}, name: demo}
---
apiVersion: capi-provider.agent-install.openshift.io/v1beta1
kind: AgentCluster
metadata:
  name: demo
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, name: demo}]
spec:
  controlPlaneEndpoint: {host: api.demo.lab.invalid, port: 6443}
{{range $n := list "1" "2"}}
---
apiVersion: v1
kind: Secret
metadata: {name: user-data-{{$n}}}
stringData:
  value: |
    {"ignition": {"version": "3.2.0", "config": {"merge": [{"source": "https://ignition.lab.invalid/ignition",
     "httpHeaders": [{"name": "Authorization", "value": "Bearer not-a-real-one-{{$n}}"}]}]}}}
{{end}}
---
apiVersion: agent-install.openshift.io/v1beta1
kind: Agent
metadata: {name: host}
spec: {approved: true, role: worker, hostname: host}
status:
  conditions:
    - {type: SpecSynced, status: "True", reason: SyncOK}
    - {type: Connected, status: "True", reason: AgentIsConnected}
    - {type: RequirementsMet, status: "True", reason: AgentIsReady}
    - {type: Validated, status: "True", reason: ValidationsPassing}
    - {type: Installed, status: "False", reason: InstallationNotStarted}
    - {type: Bound, status: "False", reason: Unbound}
