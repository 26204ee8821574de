workflow:
  as: ocp-repro-hypershift-aws
  documentation: Installs an AWS cluster with MCE, which includes the HyperShift operator,
    and runs the cases that REPRO_FOCUS names on it.
  steps:
    allow_best_effort_post_steps: true
    env:
      REPRO_AWS_LOSE_MANAGEMENT_NODE: "true"
      REPRO_AWS_ROLE_ARN: ocp-repro-cli
    post:
    - ref: ocp-repro-cleanup
    - chain: ipi-aws-post
    pre:
    - chain: ipi-aws-pre
    - ref: hypershift-mce-install
    - ref: ocp-repro-bucket
    test:
    - ref: ocp-repro-run
