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
