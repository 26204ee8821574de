// Package assisted stands in for assisted-service and the hosts that it installs.
package assisted

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// Rack is the domain in which management controllers answer. The lab dials none of them.
const Rack = ".lab.invalid"

// The kinds that assisted-service and the bare-metal operator add to a hub.
var (
	Namespaced = []evidence.Kind{
		apis.Agents, apis.InfraEnvs, apis.NMStateConfigs, apis.BareMetalHosts, apis.AgentClusterInstalls,
	}
	ClusterScoped = []evidence.Kind{apis.AgentServiceConfigs, apis.Provisionings}
)

type service struct {
	fleet *guest.Fleet
	hub   *plane.Plane
	hosts map[types.UID]*host
}

// host is what only the machine itself knows.
type host struct {
	// since is when it entered its state.
	since time.Time
	// cluster is the one that it runs a kubelet for.
	cluster *guest.Guest
}

// Run starts the service on the fleet's hub.
func Run(ctx context.Context, fleet *guest.Fleet, mce release.Version) error {
	s := &service{fleet: fleet, hub: fleet.Hub}
	s.hub.Control("assisted-service", s.pass, apis.BareMetalHosts, apis.InfraEnvs, apis.Agents)
	settings := &apis.AgentServiceConfig{ObjectMeta: metav1.ObjectMeta{Name: "agent"}}
	policy, binding := admissionRule(mce)
	return errors.Join(s.hub.Ensure(ctx, policy, binding, &apis.Provisioning{
		ObjectMeta: metav1.ObjectMeta{Name: "provisioning-configuration"},
		Spec:       apis.ProvisioningSpec{WatchAllNamespaces: true},
	}), s.hub.Apply(ctx, settings,
		func() { settings.Status.Conditions.Set("DeploymentsHealthy", true, "DeploymentSucceeded", "") }))
}

func (s *service) pass(ctx context.Context) error {
	var metal apis.List[apis.BareMetalHost]
	var agents apis.List[apis.Agent]
	if err := errors.Join(s.hub.List(ctx, &metal), s.hub.List(ctx, &agents)); err != nil {
		return err
	}
	unbooted := slices.DeleteFunc(metal.Items, func(m apis.BareMetalHost) bool {
		return !m.Spec.Online || m.DeletionTimestamp != nil ||
			slices.ContainsFunc(agents.Items, func(a apis.Agent) bool { return a.Name == string(m.UID) })
	})
	earlier := s.hosts
	s.hosts = map[types.UID]*host{}
	for _, agent := range agents.Items {
		s.hosts[agent.UID] = cmp.Or(earlier[agent.UID], &host{since: time.Now()})
	}
	return errors.Join(plane.Each(ctx, unbooted, s.boot), plane.Each(ctx, agents.Items, s.advance))
}

// boot registers a host's Agent, approved, as the controller that pairs the two does.
func (s *service) boot(ctx context.Context, metal *apis.BareMetalHost) error {
	if bmc, err := url.Parse(metal.Spec.BMC.Address); err != nil || !strings.HasSuffix(bmc.Hostname(), Rack) {
		return s.hub.ChangeStatus(ctx, metal, func() {
			metal.Status.ErrorMessage = fmt.Sprintf("failed to get the power state: nothing answers at %s",
				metal.Spec.BMC.Address)
		})
	}
	var image apis.InfraEnv
	err := s.hub.Get(ctx, client.ObjectKey{Namespace: metal.Namespace, Name: metal.Labels[apis.InfraEnvLabel]}, &image)
	if err != nil {
		return client.IgnoreNotFound(err)
	}
	return s.hub.Ensure(ctx, &apis.Agent{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:       metal.Namespace,
			Name:            string(metal.UID),
			OwnerReferences: plane.OwnedBy(metal),
			Labels: labels.Merge(image.Spec.AgentLabels,
				labels.Set{apis.InfraEnvLabel: image.Name, "agent-install.openshift.io/bmh": metal.Name}),
		},
		Spec: apis.AgentSpec{Approved: true, Hostname: metal.Annotations[apis.HostnameAnnotation]},
	})
}
