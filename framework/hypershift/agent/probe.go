package agent

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
)

// Probes implements topology.Probed. Each cluster's provider gets an AgentMachine that no Machine owns: it takes no
// host for that, and says so in its conditions whenever they are gone.
func (s *Site) Probes(component string) (probes []liveness.Probe) {
	if component != "agent-provider" {
		return nil
	}
	for _, cluster := range s.Clusters() {
		ask := func(ctx context.Context) (func(context.Context) error, error) { return s.askProvider(ctx, cluster) }
		probes = append(probes, liveness.Probe{Name: "the agent provider of " + cluster.Hosted.Name, Ask: ask})
	}
	return probes
}

func (s *Site) askProvider(ctx context.Context, cluster *hypershift.Cluster) (func(context.Context) error, error) {
	hub, marked := s.Env.Hub, map[string]string{liveness.Label: s.Env.Name}
	probe := &apis.AgentMachine{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: hypershift.ControlPlaneNamespace(cluster.Hosted), Name: "probe", Labels: marked,
		},
		Spec: apis.AgentMachineSpec{AgentLabelSelector: &metav1.LabelSelector{MatchLabels: marked}},
	}
	erase := client.RawPatch(types.MergePatchType, []byte(`{"status": {"conditions": null}}`))
	err := hub.Unrecorded.Status().Patch(ctx, probe, erase)
	if apierrors.IsNotFound(err) {
		err = hub.Create(ctx, probe)
	}
	return func(ctx context.Context) error {
		if err := hub.Refresh(ctx, probe); err != nil || len(probe.Status.Conditions) > 0 {
			return err
		}
		return fmt.Errorf("it has not written the conditions of %s", kube.RefTo(probe))
	}, err
}
