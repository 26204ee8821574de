apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: guest
spec:
  clusterName: guest
  replicas: 2
  release:
    image: quay.io/openshift-release-dev/ocp-release:4.20.10-multi
  management:
    upgradeType: Replace
  platform:
    type: KubeVirt
    kubevirt:
      compute:
        cores: 2
        memory: 8Gi
      rootVolume:
        type: Persistent
        persistent:
          size: 32Gi
