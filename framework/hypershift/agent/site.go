// Package agent builds two hosted clusters that take their workers from one namespace of physical hosts.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/internal/textfile"
	"github.com/ocp-repro/ocp-repro/manifests"
)

// Site is the topology. Its pools start empty: the cases scale them.
type Site struct {
	Env *topology.Env
	// Own is the cluster that every host is meant for. Other's hosts never boot.
	Own, Other *hypershift.Cluster
	Hosts      []Host

	support, metal []client.Object
}

// New reads the inventory and prepares the objects, without touching a hub.
func New(env *topology.Env) (*Site, error) {
	if address := env.Config.Agent.HubAddress; address != "" && net.ParseIP(address) == nil {
		// Given a name, assisted-service installs no host until each cluster's api, api-int and *.apps resolve.
		return nil, fmt.Errorf("agent.hubAddress: %q is not an IP address", address)
	}
	s := &Site{Env: env, Own: cluster(env, "a"), Other: cluster(env, "b")}
	var inventoryErr, supportErr error
	s.Hosts, inventoryErr = readInventory(env.Config)
	s.support, supportErr = hypershift.Support(env)
	sshKey, _ := env.SSHPublicKey() // Support has reported any error
	if err := errors.Join(inventoryErr, supportErr); err != nil {
		return nil, err
	}
	s.support = append(s.support, manifests.Load[rbacv1.Role]("hypershift/agent/role.yaml", env.Name))
	for _, host := range s.Hosts {
		metal, secret := s.bareMetalHost(host)
		s.support, s.metal = append(s.support, secret, s.network(host)), append(s.metal, metal)
	}
	// After the networks, or the hosts could boot an image that was built without them.
	s.support = append(s.support, s.infraEnv(s.Own, sshKey), s.infraEnv(s.Other, sshKey))
	return s, nil
}

func cluster(env *topology.Env, suffix string) *hypershift.Cluster {
	c := hypershift.Load(env, "agent", env.Name+"-"+suffix)
	spec := &c.Hosted.Spec
	spec.Platform.Agent.AgentNamespace, spec.DNS.BaseDomain = env.Name,
		cmp.Or(env.Config.BaseDomain, spec.DNS.BaseDomain)
	for _, service := range spec.Services {
		service.NodePort.Address = cmp.Or(env.Config.Agent.HubAddress, service.NodePort.Address)
	}
	c.GuestName, c.Pool.Spec.Replicas, c.Pool.Spec.NodeLabels = "guest-"+suffix, new(int32(0)), roleOf(c)
	return c
}

func readInventory(cfg config.Clusters) ([]Host, error) {
	path := cfg.Agent.Inventory
	if path == "" { // an example for a dry run; the preflight stops any other
		text, _ := manifests.Files.ReadFile("hypershift/agent/inventory.yaml")
		return ParseInventory(text)
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("agent.inventory: %w", err)
	}
	hosts, err := ParseInventory(text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("agent.inventory: %s: %w", path, err)
	case cfg.DryRun:
	case !cfg.Agent.WipeHosts:
		return nil, fmt.Errorf("the run would erase the disks of the %d hosts in %s: to consent, "+
			"set agent.wipeHosts or pass --agent-wipe-hosts", len(hosts), path)
	case cfg.SideBySide:
		return nil, errors.New("the inventory's hosts take one job at a time: leave procs at 1")
	}
	return hosts, nil
}

// Clusters returns both.
func (s *Site) Clusters() []*hypershift.Cluster { return []*hypershift.Cluster{s.Own, s.Other} }

// objects are in the order of creation. A sweep takes them in reverse, so the pools let go of their hosts
// while the providers still run, and the hosts are deprovisioned while their credentials exist.
func (s *Site) objects() []client.Object {
	return slices.Concat(s.support, s.metal, []client.Object{s.Own.Hosted, s.Other.Hosted, s.Own.Pool, s.Other.Pool})
}

// Plan implements topology.Topology.
func (s *Site) Plan() topology.Plan {
	return topology.Plan{
		Hub:   s.objects(),
		Notes: []string{fmt.Sprintf("the cases scale each NodePool to %d, which erases the hosts' disks", Workers)},
	}
}

// Build implements topology.Topology.
func (s *Site) Build(ctx context.Context) error {
	if err := s.Env.Hub.CreateAll(ctx, s.objects()...); err != nil {
		return err
	}
	if err := s.Own.AwaitAvailable(ctx); err != nil {
		return err
	}
	return s.Other.AwaitAvailable(ctx)
}

// Installed implements topology.Topology.
func (s *Site) Installed() topology.Installed { return s.Own.Installed() }

// Guests implements topology.Topology.
func (s *Site) Guests() []*kube.Cluster { return slices.Concat(s.Own.Guests(), s.Other.Guests()) }

// Evidence implements topology.Topology.
func (s *Site) Evidence(ctx context.Context) []*evidence.Snapshot {
	all := []*evidence.Snapshot{
		s.Env.Hub.Collect(
			ctx,
			slices.Concat(s.Own.HubQueries(apis.AgentMachines), s.Other.HubQueries(apis.AgentMachines),
				evidence.In(s.Env.Name, apis.Agents, apis.InfraEnvs, apis.BareMetalHosts, apis.NMStateConfigs))...),
	}
	for _, guest := range s.Guests() {
		all = append(all, guest.Collect(ctx, evidence.In("", evidence.Nodes)...))
	}
	return all
}

// Kind implements topology.Topology.
func (*Site) Kind() string { return "agent" }

// Sites implements topology.Hosting.
func (s *Site) Sites() []topology.Site { return slices.Concat(s.Own.Sites(), s.Other.Sites()) }
