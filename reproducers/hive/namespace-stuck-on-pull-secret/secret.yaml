apiVersion: v1
kind: Secret
metadata: {namespace: hive, name: private-images}
stringData: {.dockerconfigjson: '{"auths": {}}'}
