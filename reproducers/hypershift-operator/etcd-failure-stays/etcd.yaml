apiVersion: apps/v1
kind: StatefulSet
metadata: {namespace: {{.Namespace}}-demo, name: etcd}
spec:
  replicas: 3
  selector: {matchLabels: {app: etcd}}
  template: {metadata: {labels: {app: etcd}}, spec: {containers: [{name: etcd, image: etcd}]}}
status: {replicas: 3, readyReplicas: 2, availableReplicas: 2}
