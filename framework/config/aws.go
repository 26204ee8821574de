package config

import "time"

// AWS describes hosted clusters on AWS.
type AWS struct {
	CLI         string `key:"cli" default:"hypershift" arg:"PROGRAM" help:"the hypershift CLI: a name in PATH, or an absolute path"`
	RoleARN     string `key:"roleARN" arg:"ROLE" help:"the role that the CLI assumes to create and destroy infrastructure: its ARN, or its name in the credentials' account"`
	Credentials string `key:"credentials" arg:"FILE" help:"a shared-credentials file whose [default] replaces the SDK's usual chain"`
	Endpoint    string `key:"endpoint" arg:"URL" help:"an endpoint that replaces every AWS service; the SDK's chain is then not read"`
	Region      string `key:"region" default:"us-east-1" help:"the hosted cluster's region, which must be the hub's"`
	Zone        string `key:"zone" help:"the workers' zone (default: the region's first that offers their type)"`
	WorkerType  string `key:"workerType" topology:"hypershift-aws" default:"m5.large" help:"the workers' instance type"`

	ClusterGrace time.Duration     `key:"clusterGrace" default:"20m" lab:"60s" help:"how long destroy waits for the HostedCluster's controllers"`
	InfraGrace   time.Duration     `key:"infraGrace" default:"20m" lab:"20s" help:"how long destroy retries deleting the infrastructure"`
	Settle       time.Duration     `key:"settle" topology:"hypershift-aws" default:"5m" lab:"3s" help:"a resource that is still there this long after destroy has leaked"`
	Limits       map[string]string `key:"limits" arg:"GATE=DURATION" help:"the life cycle's times to enforce; others are only reported"`

	LoseManagementNode bool   `key:"loseManagementNode" help:"consent to add a node to the hub and terminate its instance"`
	ManagementNodeType string `key:"managementNodeType" default:"m6a.2xlarge" help:"that node's instance type; it holds a whole control plane"`
}
