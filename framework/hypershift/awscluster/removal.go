package awscluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/awscli"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// commandSlack is for what destroy does outside its two grace periods.
const commandSlack = 5 * time.Minute

// CLIFinalizer keeps the HostedCluster while the CLI deletes what it made in AWS.
const CLIFinalizer = "openshift.io/destroy-cluster"

// Removal is the teardown of one cluster, which is known to be the run's own.
type Removal struct {
	// Recorded is what the cluster owned in AWS beforehand.
	Recorded aws.Inventory

	hub   *kube.Cluster
	cli   awscli.CLI
	entry ledger.Entry
	owner aws.Cluster
}

// Undo destroys the cluster of a ledger entry, and fails unless all of it is then known to be gone.
func Undo(ctx context.Context, cfg config.Sweep, hub *kube.Cluster, entry ledger.Entry) error {
	r, err := prepareRemoval(ctx, cfg, hub, entry)
	if err != nil {
		return err
	}
	if err := replaceLostMachines(ctx, hub, entry.Run, entry.Object.Name); err != nil {
		wait.Logf(ctx, "the control plane may have no node to finish its deletion on: %v", err)
	}
	for _, address := range entry.AWS.Addresses {
		if err := r.cli.AWS.TagAddress(ctx, r.cli.RoleARN, address, entry.AWS.InfraID); err != nil {
			wait.Logf(ctx, "destroy may miss the elastic IP %s: %s", address, aws.Cause(err))
		}
	}
	failure := r.Destroy(ctx)
	if failure != nil && r.stuck(ctx) {
		// The CLI has stopped before its first call to AWS. IAM must stay: without its OIDC provider, the control
		// plane could never finish.
		wait.Logf(ctx, "the HostedCluster is stuck, so its workers and network are destroyed without it")
		failure = errors.Join(failure, r.destroyInfra(ctx))
	}
	left := errors.Join(r.CheckLeaks(ctx, cfg.AWS.Settle).Err(), r.clusterGone(ctx))
	if left != nil && failure != nil {
		return fmt.Errorf("%w; %w", left, failure)
	}
	return left
}

// PrepareRemoval records what the cluster owns, for a case that watches it go.
func (c *Cluster) PrepareRemoval(ctx context.Context) (*Removal, error) {
	entry, err := c.entry()
	if err != nil {
		return nil, fmt.Errorf("refusing to destroy %s: %w", c.order.InfraID, err)
	}
	return prepareRemoval(ctx, c.Env.Config.Sweep(), c.Env.Hub, entry)
}

func prepareRemoval(ctx context.Context, cfg config.Sweep, hub *kube.Cluster, entry ledger.Entry) (*Removal, error) {
	if cfg.AWS.RoleARN == "" {
		return nil, errors.New("the setting aws.roleARN is not set, and destroy needs it")
	}
	cli, account, err := newCLI(ctx, cfg, entry.AWS.Region)
	if err != nil {
		return nil, err
	}
	if err := entry.AWS.CheckAccount(account); err != nil {
		return nil, err
	}
	r := &Removal{hub: hub, cli: cli, entry: entry}
	claims, err := r.readClaims(ctx)
	if err == nil {
		err = claims.objection(entry)
	}
	if err != nil {
		return nil, fmt.Errorf("refusing to destroy %s: %w", entry.AWS.InfraID, err)
	}
	return r, r.record(ctx, cfg.AWS.Settle)
}

func (r *Removal) record(ctx context.Context, patience time.Duration) error {
	storage := oidcStorage()
	if err := r.hub.Refresh(ctx, storage); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading %s: %w", kube.RefTo(storage), err)
	}
	r.owner = aws.Cluster{
		InfraID: r.entry.AWS.InfraID, Name: r.entry.Object.Name, BaseDomain: r.entry.AWS.BaseDomain,
		OIDCBucket: storage.Data["name"], OIDCRegion: storage.Data["region"],
	}
	var earlier []aws.Resource
	var err error
	if r.entry.AWS.Recorded != nil {
		err = json.Unmarshal(r.entry.AWS.Recorded, &earlier)
	} else {
		r.owner.LoadBalancerHosts, err = r.loadBalancerHosts(ctx)
	}
	volumes, volumesErr := r.controlPlaneVolumes(ctx)
	if err := errors.Join(err, volumesErr); err != nil {
		return fmt.Errorf("recording the cluster's resources: %w", err)
	}
	r.Recorded = r.cli.AWS.Record(ctx, r.owner, patience)
	r.Recorded.Add(slices.Concat(earlier, volumes)...)
	for _, address := range r.entry.AWS.Addresses {
		r.Recorded.Add(aws.Resource{Kind: aws.ElasticIP, ID: address})
	}
	if ctx.Err() != nil || len(r.Recorded.Gaps) > 0 {
		return context.Cause(ctx) // A part of the inventory must not pass for the whole in a later attempt.
	}
	if r.entry.AWS.Recorded, err = json.Marshal(r.Recorded.Resources); err != nil {
		return err
	}
	return r.hub.Ledger().Amend(r.entry)
}

// loadBalancerHosts is the only tie between a cluster and its load balancers in the management cluster's VPC.
func (r *Removal) loadBalancerHosts(ctx context.Context) (hosts []string, err error) {
	var services corev1.ServiceList
	err = r.hub.List(ctx, &services, client.InNamespace(hypershift.ControlPlaneNamespace(r.hostedCluster())))
	for _, service := range services.Items {
		for _, ingress := range service.Status.LoadBalancer.Ingress {
			if ingress.Hostname != "" && service.DeletionTimestamp == nil {
				hosts = append(hosts, ingress.Hostname)
			}
		}
	}
	return hosts, err
}

// controlPlaneVolumes finds etcd's volumes, which carry the hub's tag. A PersistentVolume outlives its claim.
func (r *Removal) controlPlaneVolumes(ctx context.Context) (volumes []aws.Resource, err error) {
	var all corev1.PersistentVolumeList
	err = r.hub.List(ctx, &all)
	for _, volume := range all.Items {
		claim, csi := volume.Spec.ClaimRef, volume.Spec.CSI
		if claim != nil && claim.Namespace == hypershift.ControlPlaneNamespace(r.hostedCluster()) &&
			csi != nil && csi.Driver == "ebs.csi.aws.com" {
			volumes = append(
				volumes, aws.Resource{Kind: aws.Volume, ID: csi.VolumeHandle, Name: claim.Name, ControlPlane: true})
		}
	}
	return volumes, err
}

// Destroy runs the CLI with a new STS session.
func (r *Removal) Destroy(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, r.cli.ClusterGrace+r.cli.InfraGrace+commandSlack)
	defer cancel()
	return r.cli.Destroy(ctx, r.identity())
}

func (r *Removal) destroyInfra(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, r.cli.InfraGrace+commandSlack)
	defer cancel()
	return r.cli.DestroyInfra(ctx, r.identity())
}

func (r *Removal) identity() awscli.Identity {
	cluster, infra := r.entry.Object, r.entry.AWS
	return awscli.Identity{
		Namespace: cluster.Namespace, Name: cluster.Name,
		InfraID: infra.InfraID, Region: infra.Region, BaseDomain: infra.BaseDomain,
	}
}

// stuck reports a HostedCluster that was asked to go, and that its controllers still hold.
func (r *Removal) stuck(ctx context.Context) bool {
	cluster := r.hostedCluster()
	return r.hub.Refresh(ctx, cluster) == nil && cluster.DeletionTimestamp != nil &&
		slices.ContainsFunc(cluster.Finalizers, func(f string) bool { return f != CLIFinalizer })
}

// CheckLeaks says how each resource ended, after waiting up to patience for those that are still there.
func (r *Removal) CheckLeaks(ctx context.Context, patience time.Duration) aws.LeakReport {
	return r.cli.AWS.CheckLeaks(ctx, r.owner, r.Recorded, patience)
}

// Finish closes the ledger's entry of a cluster that has been seen to go completely.
func (r *Removal) Finish() error { return r.hub.Ledger().Settle(r.entry, nil) }

func (r *Removal) hostedCluster() *hyperv1.HostedCluster {
	return &hyperv1.HostedCluster{
		ObjectMeta: metav1.ObjectMeta{Namespace: r.entry.Object.Namespace, Name: r.entry.Object.Name},
	}
}

func (r *Removal) clusterGone(ctx context.Context) error {
	cluster := r.hostedCluster()
	err := r.hub.Refresh(ctx, cluster)
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err != nil {
		return err
	}
	return fmt.Errorf("the HostedCluster is still there, with the finalizers %v", cluster.Finalizers)
}
