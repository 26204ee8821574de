package workerloop

import (
	"context"
	_ "embed"
	. "github.com/onsi/ginkgo/v2"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"

	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed bug.yaml
var record []byte

var _ = spec.Describe(record, newDriver, spec.Cases[*driver]{
	"report": report, "apiserver-pending": apiServerPending, "management-node-lost": managementNodeLost,
})

const (
	// debugDeployments scales the components that it names to zero.
	debugDeployments = "hypershift.openshift.io/debug-deployments"
	apiServerRequest = hyperv1.ResourceRequestOverrideAnnotationPrefix + "/kube-apiserver.kube-apiserver"
	usualRequest     = "memory=2Gi"
)

func report(ctx context.Context, r *spec.Run, d *driver) verdict.Finding {
	d.givenHealthy(ctx, r)

	r.Stage(verdict.Trigger, "switching off the machine-approver, and adding a pool with auto-repair")
	lift := d.annotator(debugDeployments, "")
	defer d.tidy(ctx, lift)
	r.Must(d.annotator(debugDeployments, machineApprover)(ctx))
	r.Must(d.await(ctx, r.Timeouts.Rollout, approverOff))
	r.Must(d.addPool(ctx))

	return d.exercise(ctx, r, fault{row: OneControlPlane, signs: loopSigns(d.pool.Name), lift: lift})
}

func apiServerPending(ctx context.Context, r *spec.Run, d *driver) verdict.Finding {
	r.Stage(verdict.Trigger, "creating a cluster whose API server asks for 10Ti of memory")
	r.Must(d.Create(ctx, map[string]string{apiServerRequest: "memory=10Ti"}))
	lift := d.annotator(apiServerRequest, usualRequest)
	defer d.tidy(ctx, lift)
	r.Must(d.await(ctx, r.Timeouts.Install, apiServerUnschedulable))

	return d.exercise(ctx, r, fault{row: MCNotNodes, signs: pendingSigns, lift: lift})
}

func managementNodeLost(ctx context.Context, r *spec.Run, d *driver) verdict.Finding {
	if d.Node == nil {
		r.Skip("this case adds a node to the hub and terminates it: set aws.loseManagementNode to consent")
	}
	d.givenHealthy(ctx, r)

	r.Stage(verdict.Trigger, "terminating the instance of the node that the control plane runs on")
	defer d.tidy(ctx, d.Node.Replace)
	node, instance, err := d.Node.Terminate(ctx)
	r.Must(err)
	r.Must(d.await(ctx, r.Timeouts.Nodes, terminated(instance)))

	return d.exercise(ctx, r, fault{row: MCNodeFault, signs: lostNodeSigns(node), lift: d.Node.Replace})
}

// fault is a trigger that has taken effect.
type fault struct {
	row   Row
	signs []sign
	lift  func(context.Context) error
}

func (d *driver) exercise(ctx context.Context, r *spec.Run, f fault) verdict.Finding {
	o := d.newObservation(f.row)

	r.Stage(verdict.Observe, "the fault should show in conditions and events")
	symptom, err := d.watch(ctx, o, r.Timeouts.Nodes, &o.Unseen, f.signs...)
	r.Must(err)
	o.AtSymptom = symptom.diagnosis()
	r.Keep(symptom.saved("symptom"))
	if d.kept = d.Env.Config.Keep; d.kept {
		return o.atSymptom()
	}

	By("lifting the fault; the cluster should recover, and leak no instance")
	r.Must(f.lift(ctx))
	recovered, err := d.watch(ctx, o, r.Timeouts.Nodes, &o.Unrecovered, healthSigns...)
	r.Must(err)
	o.Afterwards = recovered.diagnosis()
	r.Keep(recovered.saved("hub"))
	r.Must(d.removePool(ctx))
	_, err = d.watch(ctx, o, r.Timeouts.Nodes, &o.Strays, d.noStrays())
	r.Must(err)
	r.Saw(o)
	return Judge(*o)
}
