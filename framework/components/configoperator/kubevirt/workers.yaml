# It has no selector, so the operator keeps its endpoints.
apiVersion: v1
kind: Service
metadata: {name: default-ingress-passthrough-service-demo}
spec: {ports: [{name: https, port: 443, targetPort: 30443}]}
{{range list "a" "b"}}
---
{apiVersion: kubevirt.io/v1, kind: VirtualMachine, metadata: {name: {{.}}}}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata: {name: {{.}}}
spec: {clusterName: demo, bootstrap: {}, infrastructureRef: {name: {{.}}}}
---
# The operator loses an address that comes just after it has made the slice: see new-worker-gets-no-endpoint.
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: default-ingress-passthrough-service-demo-{{.}}-ipv4}
addressType: IPv4
{{end}}
