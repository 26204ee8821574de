apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: workers}
spec: {replicas: 1}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: workers-a
  ownerReferences: [{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: workers}]
spec: {}
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata: {name: master-0}
spec: {}
