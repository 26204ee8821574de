package workerloop

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/awscluster"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// InstancesFile is the name under which evidence holds what EC2 said.
const InstancesFile = "describe-instances.json"

// doubt is a look that shows neither that a sign is there nor that it is not.
type doubt struct{ error }

func (d doubt) Unwrap() error { return d.error }

// look collects what the triage reads, of this cluster only.
func (d *driver) look(ctx context.Context) (cluster, error) {
	snapshot := d.Snapshot(
		ctx,
		[]evidence.Kind{evidence.CAPIMachines, evidence.Deployments, evidence.Pods, evidence.Events},
		awscluster.Surroundings()...)
	h := newHub(Evidence{Hub: snapshot, Patience: defaultPatience})
	if h.clusters.err != nil {
		return cluster{}, doubt{h.clusters.err}
	} else if len(h.clusters.items) != 1 {
		return cluster{}, doubt{errors.New("there is no HostedCluster")}
	}
	c := h.hosted()[0]
	namespace := c.controlPlane
	if err := errors.Join(h.pools(c.Namespace).err, h.workers(namespace).err, h.deployments(namespace).err,
		h.pods(namespace).err, h.events(namespace).err, h.nodes.err); err != nil {
		return c, doubt{err}
	}
	if d.Node != nil && h.machines.err != nil {
		return c, doubt{h.machines.err}
	}
	d.launched = appendNew(d.launched, c.instanceIDs()...)
	for _, machine := range h.machines.items {
		id := aws.InstanceID(ptr.Deref(machine.Spec.ProviderID, ""))
		if id != "" &&
			machine.Labels[ledger.RunLabel] == d.Env.Config.RunID && strings.HasPrefix(machine.Name, d.Env.Name) {
			d.launched = appendNew(d.launched, id)
		}
	}
	var err error
	if h.Instances, err = d.AWS.Instances(ctx, []string{d.InfraID()}, d.launched); err != nil {
		return c, doubt{errors.New("listing EC2 instances: " + aws.Cause(err))}
	}
	return c, nil
}

// await fails unless one look shows every sign in time.
func (d *driver) await(ctx context.Context, timeout time.Duration, signs ...sign) error {
	var missing []string
	if _, err := d.watch(ctx, d.newObservation(""), timeout, &missing, signs...); err != nil || missing == nil {
		return err
	}
	return fmt.Errorf("timed out after %s waiting for %s", timeout, strings.Join(missing, "; "))
}

// watch looks until it sees every sign at once, and returns that look. Out of time, it returns the last look
// and sets missing to what that lacked. It fails if the last look could not tell.
func (d *driver) watch(
	ctx context.Context, o *Observation, timeout time.Duration, missing *[]string, signs ...sign,
) (last cluster, _ error) {
	doubted := errors.New("no look at the hub finished in time")
	err := wait.For(ctx, "the cluster", timeout, func(ctx context.Context) error {
		c, err := d.look(ctx)
		if wait.Expired(ctx) {
			return context.DeadlineExceeded
		}
		if doubted = err; err != nil {
			return err
		}
		last, *missing = c, nil
		o.mark(c)
		for _, s := range signs {
			err := s.absent(c)
			if _, unsure := errors.AsType[doubt](err); unsure {
				doubted = err
			}
			if err != nil {
				*missing = append(*missing, s.name+": "+err.Error())
			}
		}
		if *missing != nil {
			return errors.New((*missing)[0])
		}
		return nil
	})
	if wait.TimedOut(err) {
		return last, doubted
	}
	return last, err
}

// diagnosis runs the triage on a look, as `repro diagnose` would. It is told nothing of the case.
func (c cluster) diagnosis() Diagnosis {
	return Triage(Evidence{Hub: c.hub.Hub, Instances: c.hub.Instances})[0]
}

func (c cluster) saved(name string) *evidence.Snapshot {
	snapshot := c.hub.Hub
	snapshot.Cluster = name
	if instances, err := aws.FormatInstances(c.hub.Instances); err == nil {
		snapshot.Files = map[string][]byte{InstancesFile: instances}
	}
	return snapshot
}
