apiVersion: hive.openshift.io/v1
kind: ClusterDeployment
metadata:
  name: spoke
  annotations:
    # The cost guard: Hive deprovisions the spoke even if nobody else does.
    hive.openshift.io/delete-after: 8h
    # A hub with delete protection would otherwise refuse every deletion, the cost guard's too.
    hive.openshift.io/protected-delete: "false"
spec:
  clusterName: spoke
  baseDomain: example.com
  installAttemptsLimit: 1
  platform:
    aws:
      region: us-east-2
      credentialsSecretRef:
        name: cloud-credentials
  pullSecretRef:
    name: pull-secret
  provisioning:
    imageSetRef:
      name: spoke
    installConfigSecretRef:
      name: install-config
