{apiVersion: v1, kind: Namespace, metadata: {name: stuck}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {namespace: stuck, name: held, finalizers: [example.com/never]}}
---
{apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool, metadata: {name: held, finalizers: [example.com/never]}}
---
{apiVersion: v1, kind: Node, metadata: {name: worker}}
---
apiVersion: v1
kind: Service
metadata: {name: fixed}
spec: {type: NodePort, clusterIP: 172.30.9.9, ports: [{port: 80, nodePort: 30080}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: busy}
spec:
  replicas: 50
  selector: {matchLabels: {app: busy}}
  template: {metadata: {labels: {app: busy}}, spec: {containers: [{name: main, image: none}]}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: everyone}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Gadget, plural: gadgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
