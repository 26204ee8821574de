apiVersion: operator.openshift.io/v1
kind: IngressController
metadata: {name: shard}
spec:
  domain: shard.demo.lab.invalid
  replicas: 1
  endpointPublishingStrategy: {type: LoadBalancerService}
