# The management cluster's, from which the operator shuts the virtual machines off.
apiVersion: config.openshift.io/v1
kind: Network
metadata: {name: cluster}
spec: {clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 23}], serviceNetwork: [172.30.0.0/16]}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata:
  name: demo
  annotations:
    hypershift.openshift.io/capi-manager-image: lab.invalid/cluster-capi-controllers
    hypershift.openshift.io/capi-provider-kubevirt-image: lab.invalid/provider
    hypershift.openshift.io/management-platform: BareMetal
    # It also spares the check of KubeVirt's version, which no server here answers.
    hypershift.openshift.io/allow-unsupported-kubevirt-rhcos-variants: "true"
spec:
  release: {image: {{quote .Values.ReleaseImage}}}
  pullSecret: {name: pull-secret}
  infraID: demo
  dns: {baseDomain: lab.invalid}
  platform: {type: KubeVirt, kubevirt: {generateID: demo}}
  services:
{{- range list "APIServer" "OAuthServer" "Konnectivity" "Ignition"}}
    - {service: {{.}}, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.1}}}
{{- end}}
