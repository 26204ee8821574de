workflow:
  as: ocp-repro-hypershift-aws
  documentation: Installs an AWS cluster with MCE, which includes the HyperShift operator,
    and runs aws-lifecycle and worker-loop on it.
  steps:
    allow_best_effort_post_steps: true
    env:
      REPRO_AWS_LOSE_MANAGEMENT_NODE: "true"
      REPRO_AWS_ROLE_ARN: ""
      REPRO_BASE_DOMAIN: origin-ci-int-aws.dev.rhcloud.com
      REPRO_FOCUS: ^(aws-lifecycle|worker-loop)\s
      REPRO_TIMEOUTS_RUN: 9h30m0s
    post:
    - ref: ocp-repro-cleanup
    - chain: ipi-aws-post
    pre:
    - chain: ipi-aws-pre
    - ref: hypershift-mce-install
    test:
    - ref: ocp-repro-run
