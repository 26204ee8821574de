# What the HyperShift operator has made by the time that it starts the control-plane operator.
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata: {name: demo}
spec:
  releaseImage: set-at-each-start
  pullSecret: {name: pull-secret}
  sshKey: {}
  infraID: demo
  clusterID: 00000000-0000-4000-8000-000000000000
  issuerURL: https://kubernetes.default.svc
  dns: {baseDomain: lab.invalid}
  platform: {type: None}
  controllerAvailabilityPolicy: SingleReplica
  etcd: {managementType: Managed, managed: {storage: {type: PersistentVolume}}}
  networking:
    networkType: OVNKubernetes
    clusterNetwork: [{cidr: 10.132.0.0/14}]
    serviceNetwork: [{cidr: 172.31.0.0/16}]
  # Otherwise it looks for its catalogues in Red Hat's registry.
  olmCatalogPlacement: guest
  services:
{{- range list "APIServer" "OAuthServer" "Konnectivity" "Ignition"}}
    - {service: {{.}}, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.1}}}
{{- end}}
---
apiVersion: v1
kind: Secret
metadata: {name: pull-secret}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
# A Job of the control plane would write this.
apiVersion: v1
kind: ConfigMap
metadata: {name: feature-gate}
data:
  feature-gate.yaml: |
    apiVersion: config.openshift.io/v1
    kind: FeatureGate
