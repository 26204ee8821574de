ref:
  as: ocp-repro-bucket
  cli: latest
  commands: ocp-repro-bucket-commands.sh
  documentation: Has MCE's HyperShift operator keep its OIDC documents in a bucket
    of the leased AWS account.
  env:
  - default: ocp-repro-oidc-
    documentation: the bucket's name, up to the number of the account
    name: OIDC_BUCKET_PREFIX
  - default: us-east-1
    documentation: the bucket's region
    name: OIDC_BUCKET_REGION
  from: upi-installer
  grace_period: 1m0s
  resources:
    requests:
      cpu: 200m
      memory: 500Mi
  timeout: 25m0s
