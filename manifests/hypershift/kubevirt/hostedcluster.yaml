apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata:
  name: guest
spec:
  release:
    image: quay.io/openshift-release-dev/ocp-release:4.20.10-multi
  pullSecret:
    name: pull-secret
  controllerAvailabilityPolicy: SingleReplica
  infrastructureAvailabilityPolicy: SingleReplica
  platform:
    type: KubeVirt
    kubevirt:
      # The guest's routes go under the hub's own domain, so no DNS zone is needed.
      baseDomainPassthrough: true
  networking:
    networkType: OVNKubernetes
    # Apart from the hub's default ranges.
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
  services:
    - {service: APIServer, servicePublishingStrategy: {type: LoadBalancer}}
    - {service: Ignition, servicePublishingStrategy: {type: Route}}
    - {service: Konnectivity, servicePublishingStrategy: {type: Route}}
    - {service: OAuthServer, servicePublishingStrategy: {type: Route}}
