package workerloop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/hypershift/awscluster"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// driver provokes the faults on one cluster, which the cases share.
type driver struct {
	*awscluster.Cluster
	// pool is the NodePool that a case has added, or nil.
	pool *hyperv1.NodePool
	// launched holds every instance that one of the run's Machines was seen to have.
	launched []string
	// kept is set once --keep has stopped at a symptom.
	kept bool
}

func newDriver(env *topology.Env) (*driver, error) {
	cluster, err := awscluster.New(env)
	if err == nil && env.Config.AWS.LoseManagementNode {
		cluster.Dedicate()
	}
	return &driver{Cluster: cluster}, err
}

// Plan implements topology.Topology.
func (d *driver) Plan() topology.Plan {
	plan := d.Cluster.Plan()
	plan.Notes = append(plan.Notes, "apiserver-pending: creates the cluster with the annotation "+apiServerRequest+
		"=memory=10Ti, and changes that to "+usualRequest, "report: annotates it with "+debugDeployments+"="+
		machineApprover+", and adds a copy of its NodePool with "+"one worker and auto-repair")
	return plan
}

func (d *driver) givenHealthy(ctx context.Context, r *spec.Run) {
	if d.kept {
		r.Skip("--keep stops at the symptom")
	}
	By("the cluster is up, with healthy workers")
	r.Must(d.Create(ctx, nil))
	r.Must(d.await(ctx, r.Timeouts.Install, healthSigns...))
}

// annotator also lifts faults, because removing an annotation does not: a control plane keeps the requests that it has,
// and a 4.18 operator leaves its copy on the HostedControlPlane.
func (d *driver) annotator(key, value string) func(context.Context) error {
	return func(ctx context.Context) error {
		hosted := d.HostedCluster()
		return d.Env.Hub.Patch(ctx, hosted, func() { metav1.SetMetaDataAnnotation(&hosted.ObjectMeta, key, value) })
	}
}

func (d *driver) addPool(ctx context.Context) error {
	model := d.NodePool()
	if err := d.Env.Hub.Refresh(ctx, model); err != nil {
		return err
	}
	d.pool = &hyperv1.NodePool{ObjectMeta: d.Env.Meta(d.Env.Name + "-loop"), Spec: model.Spec}
	d.pool.Spec.Replicas, d.pool.Spec.Management.AutoRepair = new(int32(1)), true
	d.pool.Annotations = map[string]string{
		hyperv1.MachineHealthCheckNodeStartupTimeoutAnnotation: d.Env.Config.Timers.NodeStartup.String(),
	}
	return d.Env.Hub.Create(ctx, d.pool)
}

func (d *driver) removePool(ctx context.Context) error {
	pool, hub := d.pool, d.Env.Hub
	if d.pool = nil; pool == nil {
		return nil
	}
	if err := hub.Delete(ctx, pool); client.IgnoreNotFound(err) != nil {
		return err
	}
	return wait.For(ctx, "the added NodePool to go", d.Env.Config.Timeouts.Nodes, func(ctx context.Context) error {
		if err := hub.Refresh(ctx, pool); !apierrors.IsNotFound(err) {
			if err != nil {
				return err
			}
			return fmt.Errorf("it is held by %v", pool.Finalizers)
		}
		return nil
	})
}

// tidy keeps a case that ended early from handing its fault to the next.
func (d *driver) tidy(ctx context.Context, lift func(context.Context) error) {
	if d.Env.Config.Keep || ctx.Err() != nil {
		return
	}
	if err := errors.Join(lift(ctx), d.removePool(ctx)); err != nil {
		wait.Logf(ctx, "the fault may still be in place: %v", err)
	}
}

// noStrays holds when each instance that the run has had is terminated, or still belongs to a Machine.
func (d *driver) noStrays() sign {
	return sign{"no instance without a Machine", func(c cluster) error {
		var strays []string
		inUse, listed := slices.Concat(c.instanceIDs(), c.hub.ownInstanceIDs()), 0
		for _, instance := range c.hub.Instances {
			if !instance.OwnedBy(d.InfraID()) && !slices.Contains(d.launched, instance.ID) {
				continue
			}
			if listed++; instance.State != "terminated" && !slices.Contains(inUse, instance.ID) {
				strays = append(strays, instance.ID+" is "+instance.State)
			}
		}
		if listed == 0 {
			return doubt{errors.New("EC2 lists none of the cluster's instances, so it cannot show a leaked one")}
		}
		return unless(strays == nil, "instance %s", strings.Join(strays, ", "))
	}}
}

func (d *driver) newObservation(want Row) *Observation {
	return &Observation{Want: want, timeline: verdict.Timeline{Chart: "fault and recovery", Start: time.Now()}}
}
