# HyperShift binds each cluster's provider to this Role, and leaves making it to the user.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-provider-role
rules:
  - apiGroups: [agent-install.openshift.io]
    resources: [agents]
    verbs: ["*"]
