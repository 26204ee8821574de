target: live
kubeconfig: hub.kubeconfig
pullSecret: pull-secret.json
baseDomain: lab.invalid
releaseImages:
    "4.18": lab.invalid/ocp-release:4.18
    "4.19": lab.invalid/ocp-release:4.19
    "4.20": lab.invalid/ocp-release:4.20
    "4.21": lab.invalid/ocp-release:4.21
    "4.22": lab.invalid/ocp-release:4.22
    "5.0": lab.invalid/ocp-release:5.0
hive:
    awsCredentials: aws-credentials
    azureCredentials: azure.json
    gcpCredentials: gcp.json
    azureResourceGroup: lab
agent:
    inventory: inventory.yaml
    hubAddress: 192.0.2.1
    wipeHosts: true
aws:
    cli: repro-lab-hypershift
    roleARN: arn:aws:iam::123456789012:role/lab-cli
    endpoint: http://127.0.0.1:45123
    clusterGrace: 1m0s
    infraGrace: 20s
    settle: 3s
    loseManagementNode: true
timeouts:
    poll: 200ms
    install: 3m0s
    nodes: 1m0s
    rollout: 1m0s
    teardown: 1m30s
    case: 10m0s
timers:
    autoscaler: 1s
    poolStuck: 5s
    routersQuiet: 4s
    nodeStartup: 3s
    agentsIdle: 3s
