# Goes into the Secret install-config, under the key install-config.yaml. Hive adds the pull secret.
apiVersion: v1
metadata:
  name: spoke
baseDomain: example.com
platform:
  aws:
    region: us-east-2
controlPlane:
  name: master
  replicas: 3
compute:
  # The MachinePool adopts these workers, so their type and zones must be its own.
  - name: worker
    replicas: 3
    platform:
      aws:
        type: m6a.large
        zones: [us-east-2a, us-east-2b, us-east-2c]
networking:
  machineNetwork:
    - cidr: 10.0.0.0/16
  clusterNetwork:
    - cidr: 10.128.0.0/14
      hostPrefix: 23
  serviceNetwork:
    - 172.30.0.0/16
