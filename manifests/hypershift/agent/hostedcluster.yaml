# Apply one for each cluster. They all take their hosts from the one agentNamespace.
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata:
  name: cluster-a
spec:
  release:
    image: quay.io/openshift-release-dev/ocp-release:4.18.0-multi
  pullSecret:
    name: pull-secret
  controllerAvailabilityPolicy: SingleReplica
  dns:
    baseDomain: example.com
  platform:
    type: Agent
    agent:
      agentNamespace: clusters
  networking:
    networkType: OVNKubernetes
    clusterNetwork:
      - cidr: 10.132.0.0/14
    serviceNetwork:
      - cidr: 172.31.0.0/16
  etcd:
    managementType: Managed
    managed:
      storage:
        type: PersistentVolume
        persistentVolume:
          size: 8Gi
  # The address is one at which the hosts reach the hub's nodes.
  services:
    - {service: APIServer, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.1}}}
    - {service: Ignition, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.1}}}
    - {service: Konnectivity, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.1}}}
    - {service: OAuthServer, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.1}}}
