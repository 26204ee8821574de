workflow:
  as: ocp-repro-hive
  documentation: Installs an AWS cluster with MCE, which includes Hive, and runs the
    cases that REPRO_FOCUS names on it.
  steps:
    allow_best_effort_post_steps: true
    post:
    - ref: ocp-repro-cleanup
    - chain: ipi-aws-post
    pre:
    - chain: ipi-aws-pre
    - ref: hypershift-mce-install
    test:
    - ref: ocp-repro-run
