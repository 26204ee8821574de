package awscli

import (
	"maps"
	"slices"
	"strconv"
	"time"
)

// Identity is all that destroy needs, even when the HostedCluster was never made.
type Identity struct {
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
	InfraID    string `json:"infraID"`
	Region     string `json:"region"`
	BaseDomain string `json:"baseDomain"`
}

// Cluster is a hosted cluster to create: one zone, public endpoints and SingleReplica.
type Cluster struct {
	Identity
	Zone         string
	InstanceType string
	Workers      int
	ReleaseImage string
	// PullSecret is a path, and so is SSHPublicKey, which is optional.
	PullSecret, SSHPublicKey string

	// Tags go on the AWS resources; Labels and Annotations on the HostedCluster.
	Tags, Labels, Annotations map[string]string
	// NodeSelector places the control plane's pods.
	NodeSelector map[string]string
}

// Each flag and its value are one argument, so a value that starts with a dash stays a value.

func (i Identity) arguments(verb, noun, roleARN, sessionFile string) []string {
	return []string{
		verb, noun, "aws",
		"--name=" + i.Name, "--infra-id=" + i.InfraID,
		"--region=" + i.Region, "--base-domain=" + i.BaseDomain,
		"--sts-creds=" + sessionFile, "--role-arn=" + roleARN,
	}
}

// CreateArguments returns the arguments that create the cluster. To preview them, print them:
// the CLI's --render creates the infrastructure first.
func (c Cluster) CreateArguments(roleARN, sessionFile string) []string {
	arguments := append(c.arguments("create", "cluster", roleARN, sessionFile), "--namespace="+c.Namespace,
		"--release-image="+c.ReleaseImage, "--pull-secret="+c.PullSecret, "--zones="+c.Zone,
		"--instance-type="+c.InstanceType, "--node-pool-replicas="+strconv.Itoa(c.Workers), "--endpoint-access=Public",
		"--control-plane-availability-policy=SingleReplica", "--infra-availability-policy=SingleReplica")
	if c.SSHPublicKey != "" {
		arguments = append(arguments, "--ssh-key="+c.SSHPublicKey)
	}
	return slices.Concat(arguments, pairs("--additional-tags", c.Tags), pairs("--labels", c.Labels),
		pairs("--annotations", c.Annotations), pairs("--node-selector", c.NodeSelector))
}

// DestroyArguments returns the arguments that destroy the cluster. Both grace periods are always set, because
// without one the CLI retries expired credentials for ever. There is never --force: it strips the
// finalizers of every NodePool in the namespace.
func (i Identity) DestroyArguments(roleARN, sessionFile string, clusterGrace, infraGrace time.Duration) []string {
	return append(i.arguments("destroy", "cluster", roleARN, sessionFile), "--namespace="+i.Namespace,
		"--cluster-grace-period="+clusterGrace.String(), "--aws-infra-grace-period="+infraGrace.String())
}

// DestroyInfraArguments returns the arguments that delete the cluster's instances and network, and leave the hub and
// IAM alone.
func (i Identity) DestroyInfraArguments(roleARN, sessionFile string, grace time.Duration) []string {
	return append(i.arguments("destroy", "infra", roleARN, sessionFile), "--aws-infra-grace-period="+grace.String())
}

func pairs(flag string, values map[string]string) []string {
	var arguments []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		arguments = append(arguments, flag+"="+key+"="+values[key])
	}
	return arguments
}
