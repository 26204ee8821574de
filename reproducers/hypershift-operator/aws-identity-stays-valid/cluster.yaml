{{define "common"}}
  pullSecret: {name: pull-secret}
  infraID: demo
  dns: {baseDomain: lab.invalid}
  etcd: {managementType: Managed, managed: {storage: {type: PersistentVolume}}}
  platform:
    type: AWS
    aws:
      region: us-east-1
      rolesRef:
{{- range list "ingress" "imageRegistry" "storage" "network" "kubeCloudController" "nodePoolManagement"
  "controlPlaneOperator"}}
        {{.}}ARN: arn:aws:iam::123456789012:role/{{.}}
{{- end}}
  services:
    - {service: APIServer, servicePublishingStrategy: {type: LoadBalancer}}
{{- range list "OAuthServer" "Konnectivity" "Ignition"}}
    - {service: {{.}}, servicePublishingStrategy: {type: Route}}
{{- end}}
{{end}}
{apiVersion: v1, kind: Namespace, metadata: {name: {{.Namespace}}-demo}}
---
apiVersion: v1
kind: Secret
metadata: {name: pull-secret}
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedControlPlane
metadata:
  namespace: {{.Namespace}}-demo
  name: demo
  annotations: {hypershift.openshift.io/cluster: {{.Namespace}}/demo}
spec:
  releaseImage: {{quote .Values.ReleaseImage}}
  issuerURL: https://kubernetes.default.svc
  sshKey: {}
{{template "common"}}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: demo}
spec:
  release: {image: {{quote .Values.ReleaseImage}}}
  # The operator still keeps its status. For the rest, some branches would need a payload from quay.io.
  pausedUntil: "true"
{{template "common"}}
