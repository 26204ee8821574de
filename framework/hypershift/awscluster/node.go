package awscluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

const (
	// nodeKey is the label that draws one control plane to a node.
	nodeKey         = "ocp-repro.io/control-plane"
	machineSetLabel = "machine.openshift.io/cluster-api-machineset"
	// lostLabel marks a Machine before its instance is terminated, so that any later sweep knows to replace it.
	lostLabel = "ocp-repro.io/instance-terminated"
)

// ManagementNode is a node that the run adds to the hub, on which only its own control plane runs.
type ManagementNode struct {
	cluster *Cluster
	set     *machinev1.MachineSet
}

// Dedicate puts the control plane on a node of its own. Call it before the preflight.
func (c *Cluster) Dedicate() {
	c.Node = &ManagementNode{cluster: c}
	c.order.NodeSelector = map[string]string{nodeKey: c.order.Name}
}

func (n *ManagementNode) preflight(ctx context.Context, list *topology.Checklist) {
	list.Manages(ctx, "the Machine API", evidence.MachineSets, evidence.Machines)
	var sets machinev1.MachineSetList
	if !list.Succeeds("listing the hub's MachineSets",
		list.Env.Hub.List(ctx, &sets, client.InNamespace(apis.MachineAPINamespace))) {
		return
	}
	i := slices.IndexFunc(sets.Items, func(set machinev1.MachineSet) bool {
		return set.Labels[ledger.RunLabel] == "" && ptr.Deref(set.Spec.Replicas, 1) > 0 &&
			set.Spec.Template.Spec.ProviderSpec.Value != nil
	})
	if list.Require(i >= 0, "the hub has no MachineSet in use to copy for aws.loseManagementNode") {
		list.Succeeds("copying MachineSet "+sets.Items[i].Name, n.plan(sets.Items[i]))
	}
}

// plan takes only the provider's settings from the model: its labels, taints and hooks are other controllers' business.
func (n *ManagementNode) plan(model machinev1.MachineSet) error {
	order, cfg := n.cluster.order, n.cluster.Env.Config
	var provider map[string]json.RawMessage // Fields that this release does not know must survive.
	if err := json.Unmarshal(model.Spec.Template.Spec.ProviderSpec.Value.Raw, &provider); err != nil {
		return err
	}
	provider["instanceType"] = fmt.Appendf(nil, "%q", cfg.AWS.ManagementNodeType)
	if err := addTags(provider, order.Tags); err != nil {
		return err
	}
	raw, err := json.Marshal(provider)
	// Every pod of a control plane tolerates this taint. One of our own would keep 4.18's EBS CSI controller off the
	// node, because that gets the HostedCluster's node selector and not its tolerations.
	reserved := corev1.Taint{
		Key:    hyperv1.HostedClusterLabel,
		Value:  hypershift.ControlPlaneNamespace(n.cluster.HostedCluster()),
		Effect: corev1.TaintEffectNoSchedule,
	}
	selector := labels.Set{
		machinev1.MachineClusterIDLabel: model.Spec.Template.Labels[machinev1.MachineClusterIDLabel],
		machineSetLabel:                 order.Name,
	}
	n.set = &machinev1.MachineSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: model.Namespace, Name: order.Name},
		Spec: machinev1.MachineSetSpec{
			Replicas: new(int32(1)), Selector: metav1.LabelSelector{MatchLabels: selector},
			Template: machinev1.MachineTemplateSpec{
				ObjectMeta: machinev1.ObjectMeta{Labels: labels.Merge(selector, labels.Set{
					ledger.RunLabel: cfg.RunID,
					"machine.openshift.io/cluster-api-machine-role": "worker",
					"machine.openshift.io/cluster-api-machine-type": "worker",
				})},
				Spec: machinev1.MachineSpec{
					ObjectMeta: machinev1.ObjectMeta{Labels: order.NodeSelector}, Taints: []corev1.Taint{reserved},
					ProviderSpec: machinev1.ProviderSpec{Value: &runtime.RawExtension{Raw: raw}},
				},
			},
		},
	}
	return err
}

// addTags lays tags over those of a providerSpec, which may hold the hub's own expiry.
func addTags(provider map[string]json.RawMessage, added map[string]string) (err error) {
	var tags []machinev1.TagSpecification
	if own, tagged := provider["tags"]; tagged {
		if err := json.Unmarshal(own, &tags); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(added)) {
		tags = slices.DeleteFunc(tags, func(tag machinev1.TagSpecification) bool { return tag.Name == name })
		tags = append(tags, machinev1.TagSpecification{Name: name, Value: added[name]})
	}
	provider["tags"], err = json.Marshal(tags)
	return err
}

func (n *ManagementNode) build(ctx context.Context) error {
	env := n.cluster.Env
	if err := env.Hub.Create(ctx, n.set); err != nil {
		return err
	}
	return wait.For(ctx, "the run's management node", env.Config.Timeouts.Nodes, func(ctx context.Context) error {
		_, err := n.machine(ctx)
		return err
	})
}

// machine returns the set's one Machine, once it has a Node.
func (n *ManagementNode) machine(ctx context.Context) (*machinev1.Machine, error) {
	hub := n.cluster.Env.Hub
	var machines machinev1.MachineList
	err := hub.List(ctx, &machines, client.InNamespace(n.set.Namespace),
		client.MatchingLabels{machineSetLabel: n.set.Name, ledger.RunLabel: hub.Ledger().Run})
	if err != nil {
		return nil, err
	}
	for _, machine := range machines.Items {
		switch phase := ptr.Deref(machine.Status.Phase, "new"); {
		case !metav1.IsControlledBy(&machine, n.set) || machine.DeletionTimestamp != nil:
		case phase == machinev1.PhaseFailed:
			return nil, wait.Stop(fmt.Errorf("%s has failed: %s", kube.RefTo(&machine),
				ptr.Deref(machine.Status.ErrorMessage, "")))
		case machine.Status.NodeRef == nil:
			return nil, fmt.Errorf("%s is %s", kube.RefTo(&machine), phase)
		default:
			return &machine, nil
		}
	}
	return nil, errors.New("its MachineSet has no Machine")
}

// Terminate ends the node's instance behind Kubernetes' back, and returns the names of both.
func (n *ManagementNode) Terminate(ctx context.Context) (node, instance string, err error) {
	machine, err := n.machine(ctx)
	if err != nil {
		return "", "", err
	}
	if err := n.cluster.Env.Hub.Patch(ctx, machine, func() { machine.Labels[lostLabel] = "true" }); err != nil {
		return "", "", err
	}
	node, instance = machine.Status.NodeRef.Name, aws.InstanceID(ptr.Deref(machine.Spec.ProviderID, ""))
	if _, err := n.cluster.AWS.EC2.TerminateInstances(ctx,
		&ec2.TerminateInstancesInput{InstanceIds: []string{instance}}); err != nil {
		return "", "", fmt.Errorf("terminating instance %s: %s", instance, aws.Cause(err))
	}
	return node, instance, nil
}

// Replace deletes the Machine that lost its instance. Without a health check, the Machine API never would.
func (n *ManagementNode) Replace(ctx context.Context) error {
	hub := n.cluster.Env.Hub
	return replaceLostMachines(ctx, hub, hub.Ledger().Run, n.set.Name)
}

func replaceLostMachines(ctx context.Context, hub *kube.Cluster, run, set string) error {
	var machines machinev1.MachineList
	err := hub.List(ctx, &machines, client.InNamespace(apis.MachineAPINamespace),
		client.MatchingLabels{ledger.RunLabel: run, machineSetLabel: set, lostLabel: "true"})
	for _, machine := range machines.Items {
		err = errors.Join(err, client.IgnoreNotFound(hub.Unrecorded.Delete(ctx, &machine)))
	}
	return err
}
