package awsplatform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"github.com/openshift/library-go/pkg/config/clusteroperator/v1helpers"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/launcher"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Guests is the kind of this platform's clusters.
var Guests = guest.Kind{
	Topology: "hypershift-aws",
	Plane:    plane.Options{APIOnly: true, ClusterScoped: []evidence.Kind{evidence.ClusterOperators}},
}

var guestOptions = guest.Options{
	Kind: Guests,
	Install: func(ctx context.Context, g *guest.Guest) error {
		info := launcher.StandIns("aws", "hypershift-cli", "machine-api", "cluster-operators")
		info.Components = append(info.Components,
			verdict.Component{Name: "cloud-node-lifecycle-controller", Source: "k8s.io/cloud-provider"})
		if !g.Stream.ControlPlaneComponents {
			info.Assumed = []string{fmt.Sprintf(
				"there are no ControlPlaneComponents: HyperShift's %s branch keeps them behind a feature gate",
				g.Stream.Stream)}
		} else {
			info.Assumed = []string{fmt.Sprintf(
				"the control plane has ControlPlaneComponents, as on HyperShift's %s branch", g.Stream.Stream)}
		}
		g.Info.Add(info)
		return nil
	},
}

// operator is one of the guest's. It converges once it has the workers and the AWS resources that it needs.
type operator struct {
	name         string
	needsWorkers bool
	provision    func(controlPlane) error
}

var operators = []operator{
	{
		name: "kube-apiserver",
	},
	{name: "openshift-apiserver"},
	{name: "dns", needsWorkers: true},
	{name: "network", needsWorkers: true},
	{"ingress", true, controlPlane.publishRouter},
	{"image-registry", true, controlPlane.storeImages},
	{name: "monitoring", needsWorkers: true},
}

func (c controlPlane) routerName() string { return c.Spec.InfraID + "-router" }
func (c controlPlane) registryName() string {
	return aws.RegistryBucketPrefix(c.Spec.InfraID) + c.Region()
}

func (c controlPlane) publishRouter() error {
	_, balancerErr := c.ensure(c.Spec.InfraID, c.routerName(),
		awsapi.Resource{Kind: aws.ClassicLoadBalancer, ID: c.routerName(), VPC: c.vpc()})
	_, recordErr := c.ensure(c.Spec.InfraID, c.routerName(), awsapi.Resource{
		Kind:   aws.DNSRecord,
		ID:     aws.IngressRecordName(c.Name, c.Spec.DNS.BaseDomain),
		PartOf: c.Spec.DNS.PublicZoneID,
	})
	return errors.Join(balancerErr, recordErr)
}

func (c controlPlane) storeImages() error {
	_, err := c.ensure(c.Spec.InfraID, c.registryName(), awsapi.Resource{Kind: aws.Bucket, ID: c.registryName()})
	return err
}

// runOperators plays the cluster-version-operator and the operators that it installs, until the version is complete.
func (c controlPlane) runOperators(ctx context.Context) error {
	if c.Guest == nil || !c.running(apiServer, versionOperator) ||
		c.Status.Version.History[0].State == configv1.CompletedUpdate {
		return nil
	}
	var list configv1.ClusterOperatorList
	version := &configv1.ClusterVersion{}
	err := errors.Join(c.Guest.List(ctx, &list), c.Guest.Get(ctx, client.ObjectKey{Name: "version"}, version))
	if err != nil {
		return err
	}
	hasWorkers := len(c.Pools) > 0 && !slices.ContainsFunc(c.Pools,
		func(p hyperv1.NodePool) bool { return p.Status.Replicas < max(ptr.Deref(p.Spec.Replicas, 0), 1) })
	var degraded error
	for _, o := range operators {
		status := &configv1.ClusterOperator{ObjectMeta: metav1.ObjectMeta{Name: o.name}}
		i := slices.IndexFunc(list.Items, func(co configv1.ClusterOperator) bool { return co.Name == o.name })
		if i >= 0 {
			status = &list.Items[i]
		} else if err := c.Guest.Create(ctx, status); err != nil {
			return err
		}
		started := hasWorkers || !o.needsWorkers
		var failure error
		if started && o.provision != nil {
			failure = o.provision(c)
		}
		degraded = cmp.Or(degraded, failure)
		err := c.Guest.ChangeStatus(ctx, status,
			func() { setProgress(&status.Status.Conditions, configv1.OperatorDegraded, started, failure) })
		if err != nil {
			return err
		}
	}
	update := c.Status.Version.History[0]
	if hasWorkers && degraded == nil {
		update.State, update.CompletionTime = configv1.CompletedUpdate, new(metav1.Now())
	}
	err = c.Guest.ChangeStatus(ctx, version, func() {
		setProgress(&version.Status.Conditions, "Failing", hasWorkers, degraded)
		version.Status.History = []configv1.UpdateHistory{update}
	})
	if err != nil {
		return err
	}
	return errors.Join(c.Hub.ReplaceStatus(ctx, c.HostedCluster, func() { c.Status.Version.History[0] = update }),
		degraded)
}

func setProgress(
	conditions *[]configv1.ClusterOperatorStatusCondition, failing configv1.ClusterStatusConditionType, started bool,
	failure error,
) {
	set := func(kind configv1.ClusterStatusConditionType, holds bool) {
		next := configv1.ClusterOperatorStatusCondition{
			Type:    kind,
			Status:  configv1.ConditionFalse,
			Message: errorText(failure),
		}
		if holds {
			next.Status = configv1.ConditionTrue
		}
		v1helpers.SetStatusCondition(conditions, next, clock.RealClock{})
	}
	done := started && failure == nil
	set(configv1.OperatorAvailable, done)
	set(configv1.OperatorProgressing, !done)
	set(failing, failure != nil)
}
