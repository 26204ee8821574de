{apiVersion: v1, kind: Namespace, metadata: {name: openshift-console}}
---
apiVersion: route.openshift.io/v1
kind: Route
metadata: {namespace: openshift-console, name: console}
spec: {host: console.apps.demo.lab.invalid, to: {kind: Service, name: console}}
