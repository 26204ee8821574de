{apiVersion: kubevirt.io/v1, kind: VirtualMachine, metadata: {name: c}}
