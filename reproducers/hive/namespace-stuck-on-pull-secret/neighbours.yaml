# Two clusters for the controls, in namespaces that live on.
{apiVersion: v1, kind: Namespace, metadata: {name: leaving}}
---
# Paused, it has no copy until it is deleted.
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  namespace: leaving
  name: demo
  annotations: {hive.openshift.io/reconcile-pause: "true"}
  finalizers: [hive.openshift.io/deprovision]
spec: {clusterName: leaving, baseDomain: lab.invalid, installed: true, platform: {none: {}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: blocked}}
---
# Hive cannot write its copy over this.
{apiVersion: v1, kind: Secret, metadata: {namespace: blocked, name: private-images}, immutable: true}
---
apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata: {namespace: blocked, name: demo}
spec: {clusterName: blocked, baseDomain: lab.invalid, installed: true, platform: {none: {}}}
