package hypershiftcli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// destroyFinalizer keeps the HostedCluster until its infrastructure has gone.
const destroyFinalizer = "openshift.io/destroy-cluster"

type destroyer struct {
	target
	clusterGrace, infraGrace time.Duration
}

func destroyCommand() *cobra.Command {
	d := &destroyer{}
	command := d.command(d.run)
	command.Flags().DurationVar(&d.clusterGrace, "cluster-grace-period", 10*time.Minute, "")
	command.Flags().DurationVar(&d.infraGrace, "aws-infra-grace-period", time.Hour, "")
	return command
}

func destroyInfraCommand() *cobra.Command {
	d := &destroyer{}
	command := d.command(func(ctx context.Context) error { return d.deleteNetwork(d.paced(ctx)) })
	command.Flags().DurationVar(&d.infraGrace, "aws-infra-grace-period", time.Hour, "")
	return command
}

func (d *destroyer) paced(ctx context.Context) context.Context {
	return wait.WithPace(ctx, wait.Pace{
		Interval: retryInterval,
		Log:      func(line string) { d.logf("%s", strings.ReplaceAll(line, "\n", "; ")) },
	})
}

func (d *destroyer) run(ctx context.Context) error {
	ctx = d.paced(ctx)
	cluster := &hyperv1.HostedCluster{ObjectMeta: metav1.ObjectMeta{Namespace: d.namespace, Name: d.name}}
	switch err := d.hub.Get(ctx, client.ObjectKeyFromObject(cluster), cluster); {
	case apierrors.IsNotFound(err):
		d.logf("Hosted cluster not found, destroying infrastructure from user input")
	case err != nil:
		return err
	default:
		// The object wins over the flags.
		d.infraID, d.baseDomain = cluster.Spec.InfraID, cluster.Spec.DNS.BaseDomain
		if err := d.deleteCluster(ctx, cluster); err != nil {
			return err
		}
	}
	if err := errors.Join(d.deleteNetwork(ctx), Demolish(ctx, d.aws, d.owner(), IdentityKinds)); err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	err := d.hub.DeleteAllOf(ctx, &corev1.Secret{}, client.InNamespace(d.namespace),
		client.MatchingLabels{infraLabel: d.infraID})
	if err != nil {
		return err
	}
	return d.change(ctx, cluster, func() { controllerutil.RemoveFinalizer(cluster, destroyFinalizer) })
}

func (d *destroyer) deleteCluster(ctx context.Context, cluster *hyperv1.HostedCluster) error {
	err := d.change(ctx, cluster, func() {
		if cluster.DeletionTimestamp == nil {
			controllerutil.AddFinalizer(cluster, destroyFinalizer)
		}
		metav1.SetMetaDataAnnotation(&cluster.ObjectMeta, hyperv1.CleanupCloudResourcesAnnotation, "true")
	})
	if err != nil {
		return err
	}
	if err := d.hub.Delete(ctx, cluster); client.IgnoreNotFound(err) != nil {
		return err
	}
	return wait.For(ctx, "the HostedCluster to be finalized", d.clusterGrace, func(ctx context.Context) error {
		if err := d.hub.Get(ctx, client.ObjectKeyFromObject(cluster), cluster); err != nil {
			return client.IgnoreNotFound(err)
		}
		others := slices.DeleteFunc(cluster.Finalizers, func(f string) bool { return f == destroyFinalizer })
		if len(others) > 0 {
			return fmt.Errorf("finalizers %v", others)
		}
		return nil
	})
}

func (d *destroyer) owner() aws.Cluster {
	return aws.Cluster{InfraID: d.infraID, Name: d.name, BaseDomain: d.baseDomain}
}

func (d *destroyer) deleteNetwork(ctx context.Context) error {
	return wait.For(ctx, "the infrastructure to go", d.infraGrace, func(ctx context.Context) error {
		if err := Demolish(ctx, d.aws, d.owner(), NetworkKinds); err != nil {
			return err
		}
		return Demolish(ctx, d.aws, d.owner(), AddressKinds)
	})
}

func (d *destroyer) change(ctx context.Context, cluster *hyperv1.HostedCluster, edit func()) error {
	return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := d.hub.Get(ctx, client.ObjectKeyFromObject(cluster), cluster); err != nil {
			return err
		}
		patch := client.MergeFromWithOptions(cluster.DeepCopy(), client.MergeFromWithOptimisticLock{})
		edit()
		return d.hub.Patch(ctx, cluster, patch)
	}))
}
