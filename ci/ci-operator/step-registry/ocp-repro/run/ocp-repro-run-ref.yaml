ref:
  as: ocp-repro-run
  commands: ocp-repro-run-commands.sh
  dependencies:
  - env: RELEASE_IMAGE_LATEST
    name: release:latest
  documentation: Runs reproducers on the hub of $SHARED_DIR/kubeconfig. It fails on
    a surprise, or when it cannot tell.
  env:
  - default: ""
    documentation: 'versions or pull specs to run on (default: the one each bug was
      reported against)'
    name: REPRO_RELEASE
  - default: ""
    documentation: run the cases whose name, 'BUG CASE', matches, or whose tracker
      key does as a whole
    name: REPRO_FOCUS
  - default: ""
    documentation: the DNS zone under which clusters are made
    name: REPRO_BASE_DOMAIN
  - default: ""
    documentation: 'the spoke''s region (default: us-east-2, centralus or us-central1)'
    name: REPRO_HIVE_REGION
  - default: ""
    documentation: 'the role that the CLI assumes to create and destroy infrastructure:
      its ARN, or its name in the credentials'' account'
    name: REPRO_AWS_ROLE_ARN
  - default: ""
    documentation: consent to add a node to the hub and terminate its instance
    name: REPRO_AWS_LOSE_MANAGEMENT_NODE
  - default: 3h45m0s
    documentation: 'for the whole run, which then cleans up as if interrupted (default:
      no limit)'
    name: REPRO_TIMEOUTS_RUN
  - default: ""
    documentation: 'for a run on demand: run the cases whose name, ''BUG CASE'', matches,
      or whose tracker key does as a whole'
    name: MULTISTAGE_PARAM_OVERRIDE_REPRO_FOCUS
  - default: ""
    documentation: 'for a run on demand: fail only on a surprise, or while the bug
      is there (default: known; fixed under ginkgo)'
    name: MULTISTAGE_PARAM_OVERRIDE_REPRO_EXPECT
  - default: ""
    documentation: 'for a run on demand: run everything N times, each on a new cluster'
    name: MULTISTAGE_PARAM_OVERRIDE_REPRO_REPEAT
  - default: origin-ci-int-aws.dev.rhcloud.com
    documentation: the DNS zone of an AWS profile that names none
    name: BASE_DOMAIN
  from: ocp-repro
  grace_period: 5m0s
  resources:
    requests:
      cpu: 200m
      memory: 500Mi
  timeout: 4h40m0s
