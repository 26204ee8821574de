workflow:
  as: ocp-repro-hive
  documentation: Installs an AWS cluster with MCE, which includes Hive, and runs autoscaler-scale-down
    on it.
  steps:
    allow_best_effort_post_steps: true
    env:
      REPRO_BASE_DOMAIN: origin-ci-int-aws.dev.rhcloud.com
      REPRO_FOCUS: ^(autoscaler-scale-down)\s
      REPRO_TIMEOUTS_RUN: 4h45m0s
    post:
    - ref: ocp-repro-cleanup
    - chain: ipi-aws-post
    pre:
    - chain: ipi-aws-pre
    - ref: hypershift-mce-install
    test:
    - ref: ocp-repro-run
