{apiVersion: v1, kind: Namespace, metadata: {name: openshift-machine-api}}
---
apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata: {name: cluster}
spec:
  platformSpec: {type: AWS}
---
# Hive takes the workers' image from a control-plane Machine.
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  namespace: openshift-machine-api
  name: demo-x7k2-master-0
  labels: {machine.openshift.io/cluster-api-machine-type: master}
spec:
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1beta1
      kind: AWSMachineProviderConfig
      ami: {id: ami-0123456789abcdef0}
