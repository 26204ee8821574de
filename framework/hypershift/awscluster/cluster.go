// Package awscluster is the topology of a hosted cluster on AWS. The hypershift CLI creates and destroys it.
package awscluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/awscli"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// Workers is the size of the cluster's own NodePool.
const Workers = 2

// Cluster is one hosted cluster. Build prepares for it and a case calls Create, because its start-up is under test.
type Cluster struct {
	Env *topology.Env
	// AWS is set by the preflight.
	AWS *aws.Client
	// Node is nil unless the control plane has a management node of its own.
	Node *ManagementNode

	order     awscli.Cluster
	cli       awscli.CLI
	attempted bool
	createErr error
	account   string
	guest     *kube.Cluster
	installed topology.Installed
}

var roleForm = regexp.MustCompile(`^(arn:[\w-]+:iam::\d+:role/(\S+/)?)?[\w+=,.@-]+$`)

// New checks the settings and the user's files, and touches neither the hub nor AWS.
func New(env *topology.Env) (*Cluster, error) {
	cfg := env.Config
	if role := cfg.AWS.RoleARN; role != "" && !roleForm.MatchString(role) {
		return nil, fmt.Errorf("aws.roleARN: %q is neither a role's name nor arn:aws:iam::ACCOUNT:role/NAME", role)
	}
	if u, err := url.Parse(cfg.AWS.Endpoint); cfg.AWS.Endpoint != "" && (err != nil || u.Host == "") {
		return nil, fmt.Errorf("aws.endpoint: %q is not a URL", cfg.AWS.Endpoint)
	}
	zone := cmp.Or(cfg.AWS.Zone, cfg.AWS.Region+"a")
	if !strings.HasPrefix(zone, cfg.AWS.Region) || zone == cfg.AWS.Region || strings.ContainsAny(zone, ", ") {
		return nil, fmt.Errorf("aws.zone: %q is not one zone of the region %s", zone, cfg.AWS.Region)
	}
	_, pullSecretErr := env.PullSecret()
	_, keyErr := env.SSHPublicKey()
	return &Cluster{Env: env, installed: topology.Installed{Namespace: env.Name}, order: awscli.Cluster{
		Identity: awscli.Identity{
			Namespace: env.Name,
			// MCE imports a HostedCluster under its name, and takes over the namespace of that name.
			Name:       env.Name + "-aws",
			InfraID:    env.Name,
			Region:     cfg.AWS.Region,
			BaseDomain: cfg.BaseDomain,
		},
		Zone:         zone,
		InstanceType: cfg.AWS.WorkerType,
		Workers:      Workers,
		ReleaseImage: env.Image(),
		PullSecret:   cfg.PullSecret,
		SSHPublicKey: cfg.SSHPublicKey,
		Tags:         env.AWSTags(),
		Labels:       map[string]string{ledger.RunLabel: cfg.RunID},
		// Destroy sets this too. With it, even a plain delete removes the guest's load balancers and volumes.
		Annotations: map[string]string{hyperv1.CleanupCloudResourcesAnnotation: "true"},
	}}, errors.Join(pullSecretErr, keyErr)
}

// newCLI also returns the id of the account that it acts in.
func newCLI(ctx context.Context, cfg config.Sweep, region string) (awscli.CLI, string, error) {
	account, err := aws.New(ctx, aws.Options{
		Region:          region,
		Endpoint:        cfg.AWS.Endpoint,
		CredentialsFile: cfg.AWS.Credentials,
		Poll:            cfg.Timeouts.Poll,
	})
	if err != nil {
		return awscli.CLI{}, "", err
	}
	role, err := account.FindRole(ctx, cfg.AWS.RoleARN)
	return awscli.CLI{
		Program: cfg.AWS.CLI, Kubeconfig: cfg.Kubeconfig, AWS: account, RoleARN: role.String(),
		ClusterGrace: cfg.AWS.ClusterGrace, InfraGrace: cfg.AWS.InfraGrace,
	}, role.AccountID, err
}

// InfraID tags the cluster's resources.
func (c *Cluster) InfraID() string { return c.order.InfraID }

// HostedCluster returns an object with only the cluster's name.
func (c *Cluster) HostedCluster() *hyperv1.HostedCluster {
	return &hyperv1.HostedCluster{ObjectMeta: c.Env.Meta(c.order.Name)}
}

// NodePool returns an object with only the name of the pool that the CLI makes.
func (c *Cluster) NodePool() *hyperv1.NodePool {
	return &hyperv1.NodePool{ObjectMeta: c.Env.Meta(c.order.Name + "-" + c.order.Zone)}
}

// Plan implements topology.Topology. It never calls the CLI, whose --render creates the infrastructure.
func (c *Cluster) Plan() topology.Plan {
	cfg := c.Env.Config.AWS
	role := cmp.Or(cfg.RoleARN, "ROLE-ARN")
	command := func(arguments []string) string { return "runs: " + cfg.CLI + " " + strings.Join(arguments, " ") }
	plan := topology.Plan{Hub: []client.Object{c.Env.Namespace()}, Notes: []string{command(c.order.CreateArguments(role,
		"STS-FILE")), command(c.order.DestroyArguments(role, "STS-FILE", cfg.ClusterGrace, cfg.InfraGrace))}}
	if c.Node != nil {
		plan.Notes = append(plan.Notes, "copies one of the hub's MachineSets, with one tainted "+cfg.ManagementNodeType+
			" node for the control "+"plane, and terminates that node's instance")
	}
	return plan
}

// Build implements topology.Topology.
func (c *Cluster) Build(ctx context.Context) error {
	if err := c.Env.Hub.Create(ctx, c.Env.Namespace()); err != nil || c.Node == nil {
		return err
	}
	return c.Node.build(ctx)
}

// Create runs the CLI, with more annotations for the HostedCluster. A later call repeats the first one's answer.
func (c *Cluster) Create(ctx context.Context, annotations map[string]string) error {
	if !c.attempted {
		maps.Copy(c.order.Annotations, annotations)
		c.attempted, c.createErr = true, c.create(ctx)
	}
	return c.createErr
}

func (c *Cluster) create(ctx context.Context) error {
	hub := c.Env.Hub
	// A create that fails early leaves no object that names the infrastructure.
	err := hub.Ledger().Add(ledger.Entry{
		Hub: hub.Address(), Action: ledger.AWSCluster, Object: kube.RefTo(c.HostedCluster()),
		AWS: ledger.Infrastructure{
			InfraID: c.order.InfraID, Region: c.order.Region, BaseDomain: c.order.BaseDomain, Account: c.account,
		},
	})
	if err != nil {
		return fmt.Errorf("writing the ledger: %w", err)
	}
	entry, err := c.entry()
	if err != nil {
		return err
	}
	cli := c.cli
	cli.OnAddress = func(id string) {
		entry.AWS.Addresses = append(entry.AWS.Addresses, id)
		if err := hub.Ledger().Amend(entry); err != nil {
			wait.Logf(ctx, "the ledger may lack the elastic IP %s: %v", id, err)
		}
	}
	return cli.Create(ctx, c.order)
}

// entry is the cluster as the ledger has it.
func (c *Cluster) entry() (ledger.Entry, error) {
	pending, err := c.Env.Hub.Ledger().Pending()
	for _, e := range pending {
		if e.Action == ledger.AWSCluster && e.AWS.InfraID == c.order.InfraID {
			return e, nil
		}
	}
	return ledger.Entry{}, errors.Join(err, errors.New("the ledger does not list it"))
}

// Installed implements topology.Topology.
func (c *Cluster) Installed() topology.Installed { return c.installed }

// Guests implements topology.Topology.
func (c *Cluster) Guests() []*kube.Cluster {
	if c.guest == nil {
		return nil
	}
	return []*kube.Cluster{c.guest}
}

// Kind implements topology.Topology.
func (*Cluster) Kind() string { return "hypershift-aws" }
