apiVersion: metal3.io/v1alpha1
kind: BareMetalHost
metadata:
  name: host-0
  labels:
    infraenvs.agent-install.openshift.io: cluster-a
  annotations:
    inspect.metal3.io: disabled
    bmac.agent-install.openshift.io/hostname: host-0
spec:
  online: true
  automatedCleaningMode: disabled
  bootMACAddress: "52:54:00:00:00:00"
  bmc:
    address: redfish-virtualmedia://192.0.2.10/redfish/v1/Systems/1
    credentialsName: host-0-bmc
