apiVersion: v1
kind: ConfigMap
metadata: {name: user-ca-bundle}
data: {ca-bundle.crt: the company's authority}
