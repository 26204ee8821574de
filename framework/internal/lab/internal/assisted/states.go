package assisted

import (
	"context"
	"fmt"
	"slices"
	"time"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/kubelet"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

// lasts is how long a host stays in the states that end by themselves.
var lasts = map[apis.HostState]time.Duration{
	apis.DiscoveringUnbound: 300 * time.Millisecond,
	apis.Installing:         2500 * time.Millisecond,
	apis.AwaitingReboot:     500 * time.Millisecond,
}

var firstStage = map[apis.HostState]string{apis.Installing: apis.WritingImage, apis.Joined: "Done"}

// writing is the part of an install that comes before the reboot.
const writing = 200 * time.Millisecond

var shape = facts.Shape{CPUs: 2, GiB: 8}

func next(state apis.HostState, bound bool) apis.HostState {
	switch {
	case state == "" || state.Removing():
		return apis.DiscoveringUnbound
	case state == apis.DiscoveringUnbound:
		return apis.KnownUnbound
	case state == apis.KnownUnbound && bound:
		return apis.Binding
	case state == apis.KnownUnbound:
		return state
	case !bound && (state == apis.Binding || state == apis.Known):
		return apis.Unbinding
	case !bound:
		return apis.AwaitingReboot
	case state == apis.Binding:
		return apis.Known
	case state == apis.Known:
		return apis.Installing
	}
	return apis.Joined
}

func (s *service) advance(ctx context.Context, agent *apis.Agent) error {
	host, from := s.hosts[agent.UID], agent.Status.DebugInfo.State
	to := next(from, agent.Spec.ClusterDeploymentName != nil)
	if to == from {
		return nil
	}
	// Where a host can be unbound while it installs, that does not wait for the install.
	if cancelled := from == apis.Installing && to != apis.Joined; !cancelled && time.Since(host.since) < lasts[from] {
		if agent.Status.Progress.CurrentStage != apis.WritingImage {
			return plane.PendingFor(lasts[from] - time.Since(host.since))
		} else if left := writing - time.Since(host.since); left > 0 {
			return plane.PendingFor(left)
		}
		return s.hub.ChangeStatus(ctx, agent, func() { agent.Status.Progress.CurrentStage = apis.Rebooting })
	}
	var err error
	switch to {
	case apis.Joined:
		err = s.join(ctx, host, *agent)
	case apis.DiscoveringUnbound:
		err = s.reboot(ctx, host, *agent)
	}
	if err != nil {
		return err
	}
	if err = s.hub.ChangeStatus(ctx, agent, func() { setState(&agent.Status, to) }); err == nil {
		host.since = time.Now()
	}
	return err
}

func setState(status *apis.AgentStatus, state apis.HostState) {
	bound := state == apis.Known || state == apis.Installing || state == apis.Joined
	status.DebugInfo.State = state
	status.Progress.CurrentStage = firstStage[state]
	status.Conditions.Set("SpecSynced", true, "", "")
	status.Conditions.Set("Connected", true, "", "")
	status.Conditions.Set("Bound", bound, "", "")
	status.Conditions.Set("Validated", bound || state == apis.KnownUnbound, "", "")
	status.Conditions.Set("RequirementsMet", bound || state == apis.KnownUnbound, "", "")
	status.Conditions.Set("Installed", state == apis.Joined, "", "")
}

// join starts the kubelet. Its Node has no provider ID: that is the provider's to set.
func (s *service) join(ctx context.Context, host *host, agent apis.Agent) (err error) {
	if host.cluster, err = s.guestOf(ctx, *agent.Spec.ClusterDeploymentName); err != nil {
		return err
	}
	return host.cluster.Join(ctx, kubelet.Node{Name: apis.Hostname(agent), Shape: shape})
}

func (s *service) guestOf(ctx context.Context, ref apis.Reference) (*guest.Guest, error) {
	var clusters hyperv1.HostedClusterList
	if err := s.hub.List(ctx, &clusters); err != nil {
		return nil, err
	}
	for _, hosted := range clusters.Items {
		g := s.fleet.Find(&hosted)
		if g != nil && ref == (apis.Reference{Namespace: hosted.Namespace + "-" + hosted.Name, Name: hosted.Name}) {
			return g, nil
		}
	}
	return nil, fmt.Errorf("no cluster answers as %s/%s", ref.Namespace, ref.Name)
}

// reboot takes a host back to discovery, and only then is its Node removed. It stays down while an AgentMachine holds
// it, which is one of the inputs in Assumed.
func (s *service) reboot(ctx context.Context, host *host, agent apis.Agent) error {
	var claims apis.List[apis.AgentMachine]
	if err := s.hub.List(ctx, &claims); err != nil {
		return err
	}
	if slices.ContainsFunc(claims.Items, func(c apis.AgentMachine) bool {
		return c.Status.AgentRef != nil &&
			*c.Status.AgentRef == apis.Reference{Namespace: agent.Namespace, Name: agent.Name}
	}) && agent.Status.DebugInfo.State == apis.AwaitingReboot {
		return plane.ErrPending
	}
	if cluster := host.cluster; cluster != nil {
		host.cluster = nil // a cluster that has gone must not keep the host down
		return cluster.Remove(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: apis.Hostname(agent)}})
	}
	return nil
}
