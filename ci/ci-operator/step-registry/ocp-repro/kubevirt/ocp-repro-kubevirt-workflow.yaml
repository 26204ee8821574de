workflow:
  as: ocp-repro-kubevirt
  documentation: Installs an AWS cluster with a metal worker, OpenShift Virtualization
    and the HyperShift operator, and runs the cases that REPRO_FOCUS names on it.
  steps:
    allow_best_effort_post_steps: true
    env:
      CNV_SUBSCRIPTION_SOURCE: redhat-operators
      COMPUTE_NODE_REPLICAS: "1"
      COMPUTE_NODE_TYPE: c5n.metal
      ZONES_COUNT: "3"
    post:
    - ref: ocp-repro-cleanup
    - chain: ipi-aws-post
    pre:
    - chain: ipi-aws-pre
    - ref: hypershift-kubevirt-install
    - ref: hypershift-install
    test:
    - ref: ocp-repro-run
