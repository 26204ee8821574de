---
apiVersion: hypershift.openshift.io/v1beta1
items:
- apiVersion: hypershift.openshift.io/v1beta1
  kind: NodePool
  metadata:
    creationTimestamp: "2026-12-29T20:27:17Z"
    finalizers:
    - hypershift.openshift.io/finalizer
    generation: 1
    labels:
      ocp-repro.io/run: 20261229-202621-24hh
    name: repro-cf78b4d5-kv
    namespace: repro-cf78b4d5
    resourceVersion: "1397"
    uid: 88ab27bd-f044-464e-9d92-2cbe7b68fbed
  spec:
    clusterName: repro-cf78b4d5-kv
    management:
      autoRepair: false
      upgradeType: Replace
    platform:
      kubevirt:
        compute:
          cores: 2
          memory: 8Gi
        rootVolume:
          persistent:
            size: 32Gi
          type: Persistent
      type: KubeVirt
    release:
      image: quay.io/openshift-release-dev/ocp-release:4.20.10-x86_64
    replicas: 2
  status:
    conditions:
    - lastTransitionTime: "2026-12-29T20:27:46Z"
      observedGeneration: 1
      reason: AsExpected
      status: "True"
      type: Ready
    replicas: 2
    version: 4.20.10
kind: NodePoolList
