ref:
  as: ocp-repro-hosts
  commands: ocp-repro-hosts-commands.sh
  documentation: Gives dev-scripts' extra workers to ocp-repro-run as its inventory,
    with DNS and a proxy for their clusters.
  env:
  - default: /root/dev-scripts/ocp/ostest/extra_baremetalhosts.json
    documentation: where dev-scripts lists its extra workers
    name: EXTRA_BAREMETALHOSTS_FILE
  from: dev-scripts
  grace_period: 1m0s
  resources:
    requests:
      cpu: 200m
      memory: 500Mi
  timeout: 10m0s
