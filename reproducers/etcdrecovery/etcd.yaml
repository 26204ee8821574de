apiVersion: batch/v1
kind: Job
metadata: {namespace: {{.Namespace}}-demo, name: etcd-recovery}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: recover, image: hypershift}]}
status:
  startTime: "2026-01-01T00:00:00Z"
  failed: 1
  conditions:
    - {type: FailureTarget, status: "True", reason: BackoffLimitExceeded}
    - {type: Failed, status: "True", reason: BackoffLimitExceeded}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {namespace: {{.Namespace}}-demo, name: etcd}
spec:
  replicas: 3
  selector: {matchLabels: {app: etcd}}
  template: {metadata: {labels: {app: etcd}}, spec: {containers: [{name: etcd, image: etcd}]}}
status: {replicas: 3, readyReplicas: 2, availableReplicas: 2}
