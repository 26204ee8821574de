# The control plane, with what its operator has made by the time that the config operator starts.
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
  etcd: {managementType: Managed, managed: {storage: {type: PersistentVolume}}}
  networking:
    networkType: OVNKubernetes
    clusterNetwork: [{cidr: 10.132.0.0/14}]
    serviceNetwork: [{cidr: 172.31.0.0/16}]
  # Otherwise it looks for its catalogues in Red Hat's registry.
  olmCatalogPlacement: guest
  # OpenShift's own OAuth needs an API server that the lab lacks.
  configuration: {authentication: {type: OIDC}}
  services:
{{- range list "APIServer" "OAuthServer" "Konnectivity" "Ignition"}}
    - {service: {{.}}, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.1}}}
{{- end}}
status:
  ready: true
  initialized: true
  controlPlaneEndpoint: {host: api.demo.lab.invalid, port: 6443}
---
apiVersion: v1
kind: Secret
metadata: {name: pull-secret}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
{{range list "root-ca" "konnectivity-agent" "ingress-crt"}}
---
apiVersion: v1
kind: Secret
metadata: {name: {{.}}}
stringData: {ca.crt: none, tls.crt: none, tls.key: none}
{{end}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: konnectivity-ca-bundle}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: openshift-controller-manager-config}
data:
  config.yaml: |
    apiVersion: openshiftcontrolplane.config.openshift.io/v1
    kind: OpenShiftControllerManagerConfig
{{range list "openshift-apiserver" "packageserver"}}
---
{apiVersion: v1, kind: Service, metadata: {name: {{.}}}, spec: {ports: [{port: 443}]}}
{{end}}
