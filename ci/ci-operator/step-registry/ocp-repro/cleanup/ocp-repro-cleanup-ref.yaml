ref:
  as: ocp-repro-cleanup
  commands: ocp-repro-cleanup-commands.sh
  documentation: Removes whatever ocp-repro-run left, and fails if anything remains.
    It must come before the hub is destroyed.
  env:
  - default: ""
    documentation: 'the role that the CLI assumes to create and destroy infrastructure:
      its ARN, or its name in the credentials'' account'
    name: REPRO_AWS_ROLE_ARN
  - default: 25m0s
    documentation: for everything that a bug's cases made to be removed
    name: REPRO_TIMEOUTS_TEARDOWN
  - default: 10m0s
    documentation: how long destroy waits for the HostedCluster's controllers
    name: REPRO_AWS_CLUSTER_GRACE
  - default: 10m0s
    documentation: how long destroy retries deleting the infrastructure
    name: REPRO_AWS_INFRA_GRACE
  - default: "420"
    documentation: how long an aborted run may take to end
    name: RUN_END_SECONDS
  from: ocp-repro
  grace_period: 1m0s
  resources:
    requests:
      cpu: 200m
      memory: 500Mi
  timeout: 38m0s
