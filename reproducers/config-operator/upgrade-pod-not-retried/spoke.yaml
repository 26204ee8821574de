apiVersion: v1
kind: Node
metadata:
  name: worker-a
  annotations:
    machineconfiguration.openshift.io/currentConfig: old
    machineconfiguration.openshift.io/desiredConfig: old
    machineconfiguration.openshift.io/state: Done
status:
  conditions: [{type: Ready, status: "True"}]
