# What the guest has from its bootstrap and from the cluster-version operator.
{{range list "openshift" "openshift-config" "openshift-config-managed" "openshift-ingress-operator"
  "openshift-kube-apiserver" "openshift-kube-apiserver-operator" "openshift-marketplace" "openshift-monitoring"}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: {{.}}}}
{{end}}
{{range list "Build" "Project" "Proxy" "Authentication"}}
---
{apiVersion: config.openshift.io/v1, kind: {{.}}, metadata: {name: cluster}, spec: {}}
{{end}}
# The operator registers APIs behind these. As they have no address, the guest's API server dials nothing.
{{range list "openshift-apiserver" "packageserver"}}
---
{apiVersion: v1, kind: Service, metadata: {name: {{.}}}, spec: {clusterIP: None, ports: [{name: https, port: 443}]}}
{{end}}
