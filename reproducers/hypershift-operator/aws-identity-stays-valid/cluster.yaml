apiVersion: v1
kind: Secret
metadata: {name: pull-secret}
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata:
  name: demo
  annotations: {hypershift.openshift.io/capi-manager-image: lab.invalid/cluster-capi-controllers}
spec:
  release: {image: {{quote .Values.ReleaseImage}}}
  pullSecret: {name: pull-secret}
  infraID: demo
  dns: {baseDomain: lab.invalid}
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
