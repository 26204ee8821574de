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
