apiVersion: hive.openshift.io/v1
kind: SyncSet
metadata: {name: shop}
spec:
  clusterDeploymentRefs: [{name: demo}]
  resourceApplyMode: Sync
  resources:
    - apiVersion: autoscaling/v1
      kind: HorizontalPodAutoscaler
      metadata: {namespace: default, name: shop}
      spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}}
