ref:
  as: ocp-repro-cleanup
  commands: ocp-repro-cleanup-commands.sh
  documentation: Removes whatever ocp-repro-run left, and fails if anything remains.
    It must come before the hub is destroyed.
  env:
  - default: ""
    documentation: the role that the CLI assumes to create and destroy infrastructure
    name: REPRO_AWS_ROLE_ARN
  from: ocp-repro
  grace_period: 1m0s
  resources:
    requests:
      cpu: 200m
      memory: 500Mi
  timeout: 55m0s
