apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: workers}
spec: {replicas: 1}
---
apiVersion: autoscaling.openshift.io/v1beta1
kind: MachineAutoscaler
metadata: {name: workers}
spec:
  minReplicas: 1
  maxReplicas: 2
  scaleTargetRef: {apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: workers}
