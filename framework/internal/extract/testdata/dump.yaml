apiVersion: v1
items:
- apiVersion: example.com/v1
  kind: Gateway
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: "{}"
    creationTimestamp: "2026-01-02T03:04:05Z"
    deletionTimestamp: "2026-01-03T03:04:05Z"
    generation: 7
    managedFields:
    - manager: oc
    name: main
    namespace: shop
    ownerReferences:
    - {apiVersion: v1, kind: ConfigMap, name: rules, uid: an-earlier-one}
    resourceVersion: "12"
    uid: gateway
  spec:
    credentialsSecretRef: {name: absent}
    pullSecret: {name: pull}
    rules: {apiVersion: v1, kind: ConfigMap, name: rules, uid: rules}
    sshKey: {name: ssh}
  status:
    behind: {observedGeneration: 6}
    observedGeneration: 7
- apiVersion: v1
  data: {.dockerconfigjson: eyJhdXRocyI6eyJyIjp7ImF1dGgiOiJiV1U2YldGa1pTMTFjQT09In19fQ==}
  kind: Secret
  metadata: {name: pull, namespace: shop}
  type: kubernetes.io/dockerconfigjson
- apiVersion: v1
  kind: Secret
  metadata: {name: pull, namespace: other}
- apiVersion: v1
  data: {ssh-privatekey: bWFkZS11cC1rZXk=}
  kind: Secret
  metadata: {name: ssh, namespace: shop}
  type: kubernetes.io/ssh-auth
- apiVersion: v1
  data:
    alert: "{{ $labels.pod }} in {{.Namespace}} {{{"
  kind: ConfigMap
  metadata: {name: rules, namespace: shop, uid: rules}
- apiVersion: v1
  kind: Service
  metadata:
    name: front
    namespace: shop
    ownerReferences:
    - {apiVersion: example.com/v1, kind: Gateway, name: main, uid: gateway}
  spec:
    clusterIP: 10.96.0.7
    clusterIPs: [10.96.0.7, "fd02::7"]
    ipFamilies: [IPv4, IPv6]
    ipFamilyPolicy: RequireDualStack
    ports:
    - {nodePort: 20080, port: 80}
    selector: {name: front}
    type: NodePort
- apiVersion: policy/v1beta1
  kind: PodDisruptionBudget
  metadata:
    name: front
    namespace: shop
    ownerReferences:
    - {apiVersion: example.com/v1, kind: Gateway, name: main, uid: gateway}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata:
    name: guard
    ownerReferences:
    - {apiVersion: example.com/v1, kind: Gateway, name: main, uid: gateway}
- apiVersion: batch/v1
  kind: Job
  metadata:
    name: setup
    namespace: shop
    ownerReferences:
    - {apiVersion: example.com/v1, kind: Gateway, name: main, uid: gateway}
    uid: job
  spec:
    selector:
      matchLabels: {controller: job}
    template:
      metadata:
        creationTimestamp: null
        labels: {controller: job}
      spec:
        containers:
        - {image: setup, name: setup}
        restartPolicy: Never
- apiVersion: v1
  kind: Pod
  metadata:
    name: setup-x
    namespace: shop
    ownerReferences:
    - {apiVersion: batch/v1, kind: Job, name: setup, uid: job}
  spec:
    containers:
    - {image: setup, name: setup}
    nodeName: worker-0
    priority: 1000
    priorityClassName: shop-critical
  status: {phase: Running}
- apiVersion: v1
  kind: Node
  metadata: {name: worker-0, uid: node}
- apiVersion: v1
  kind: Pod
  metadata:
    name: static
    namespace: shop
    ownerReferences:
    - {apiVersion: v1, kind: Node, name: worker-0, uid: node}
kind: List
