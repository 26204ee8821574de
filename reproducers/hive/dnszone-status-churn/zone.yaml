apiVersion: v1
kind: Secret
metadata: {name: cloud-credentials}
stringData: {aws_access_key_id: not-a-real-one, aws_secret_access_key: not-a-real-one}
---
apiVersion: v1
kind: Secret
metadata: {name: auditor}
stringData: {aws_access_key_id: key-of-the-auditor, aws_secret_access_key: not-a-real-one}
---
apiVersion: hive.openshift.io/v1
kind: DNSZone
metadata: {name: demo}
spec:
  zone: demo.lab.invalid
  aws: {credentialsSecretRef: {name: cloud-credentials}}
