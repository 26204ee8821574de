package agents

import (
	"fmt"
	"slices"
	"time"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
)

// share is one cluster's view of its agent namespace, in a single snapshot.
type share struct {
	Cluster
	hosts  []Host
	claims []apis.AgentMachine
	// neighbours use the same namespace. Strangers are the clusters that only a host's binding tells of.
	neighbours    []Cluster
	strangers     []string
	wanted, bound int
	// settledBefore is the time before which a state must have begun to count as lasting.
	settledBefore time.Time
}

func newShare(f Fleet, c Cluster, settledBefore time.Time) share {
	s := share{Cluster: c, claims: f.ClaimsOf(c), settledBefore: settledBefore}
	for _, other := range f.Clusters {
		if other.AgentNamespace == c.AgentNamespace && other.ControlPlane != c.ControlPlane {
			s.neighbours = append(s.neighbours, other)
		}
	}
	for _, h := range f.Hosts {
		if h.Namespace != c.AgentNamespace {
			continue
		}
		s.hosts = append(s.hosts, h)
		if _, known := s.takerOf(h); h.boundIn() == c.ControlPlane {
			s.bound++
		} else if !known && h.TakenBy() != "" && h.Labels[apis.ClaimLabel] != "" &&
			!slices.Contains(s.strangers, h.TakenBy()) {
			s.strangers = append(s.strangers, h.TakenBy())
		}
	}
	// An autoscaled pool gives no replicas, so its AgentMachines say what it wants.
	s.wanted = c.Replicas()
	if slices.ContainsFunc(c.Pools, func(p hyperv1.NodePool) bool { return p.Spec.AutoScaling != nil }) {
		s.wanted = max(s.wanted, len(s.claims))
	}
	return s
}

func (h Host) boundIn() string {
	return ptr.Deref(h.Spec.ClusterDeploymentName, apis.Reference{}).Namespace
}

func (s share) short() bool { return s.bound < s.wanted }

// starving is short, and not merely because it has just asked for more.
func (s share) starving() bool {
	return s.short() && !slices.ContainsFunc(s.claims, func(c apis.AgentMachine) bool {
		return c.Status.AgentRef == nil && c.CreationTimestamp.After(s.settledBefore)
	})
}

func (s share) takerOf(h Host) (Cluster, bool) {
	for _, c := range append([]Cluster{s.Cluster}, s.neighbours...) {
		if c.ControlPlane == h.boundIn() {
			return c, true
		}
	}
	return Cluster{}, false
}

func selectorOf(pool hyperv1.NodePool) *metav1.LabelSelector {
	return ptr.Deref(pool.Spec.Platform.Agent, hyperv1.AgentNodePoolPlatform{}).AgentLabelSelector
}

func takesAny(pool hyperv1.NodePool) bool {
	selector := selectorOf(pool)
	return selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0
}

func (c Cluster) couldUse(h Host) bool {
	return slices.ContainsFunc(c.Pools, func(p hyperv1.NodePool) bool { return h.Matches(selectorOf(p)) })
}

// adopted names the hosts that the cluster lost or took. A host that a selector chose was meant to go where it went.
func (s share) adopted() (found []string) {
	for _, h := range s.hosts {
		taker, known := s.takerOf(h)
		if known && taker.Pools != nil && !slices.ContainsFunc(taker.Pools, takesAny) ||
			!known && !slices.Contains(s.strangers, h.TakenBy()) {
			continue
		}
		if h.MeantFor == s.Name || h.MeantFor != "" && h.boundIn() == s.ControlPlane {
			if s.missed(h) {
				found = append(found, Fleet{Hosts: []Host{h}}.Adopted()...)
			}
		} else if infraEnv := h.Labels[apis.InfraEnvLabel]; h.MeantFor == "" && known &&
			h.boundIn() != s.ControlPlane && s.starving() && s.couldUse(h) && s.drawsOn(infraEnv) {
			// Names say nothing here, but one InfraEnv's hosts are split while this cluster waits for more.
			found = append(found, fmt.Sprintf("%s booted from InfraEnv %s like this cluster's hosts, and %s took it",
				h.Hostname(), infraEnv, h.TakenBy()))
		}
	}
	return found
}

// missed backs up what a name suggests: the cluster that it names is short, or the taker has an InfraEnv of its own.
// Otherwise the InfraEnv may be one for all, named after the first cluster that used it.
func (s share) missed(h Host) bool {
	if slices.ContainsFunc(s.hosts, func(other Host) bool { return other.MeantFor == h.TakenBy() }) {
		return true
	}
	for _, c := range s.neighbours {
		if c.Name == h.MeantFor {
			others := slices.DeleteFunc(slices.Clone(s.hosts), func(h Host) bool {
				return h.boundIn() != c.ControlPlane
			})
			return len(others) < c.Replicas()
		}
	}
	return s.short()
}

func (s share) drawsOn(infraEnv string) bool {
	return infraEnv != "" && slices.ContainsFunc(s.hosts,
		func(h Host) bool { return h.boundIn() == s.ControlPlane && h.Labels[apis.InfraEnvLabel] == infraEnv })
}

// lost returns the unbound hosts that were, or could be, a short cluster's own.
func (s share) lost() []Host {
	return slices.DeleteFunc(slices.Clone(s.hosts), func(h Host) bool {
		if claimedIn := h.Annotations[apis.ClaimNamespaceAnnotation]; claimedIn != "" {
			return !s.short() || h.TakenBy() != "" || claimedIn != s.ControlPlane
		}
		return !s.short() || h.TakenBy() != "" || !s.couldUse(h) || h.MeantFor != "" && h.MeantFor != s.Name
	})
}

func (s share) removing() (found []string) {
	for _, h := range s.lost() {
		lately := h.Status.Conditions.Get("Bound").LastTransitionTime.After(s.settledBefore)
		if h.State().Removing() && !lately {
			found = append(found,
				fmt.Sprintf(`%s stays %s, which the console shows as "Removing from cluster"`, h.Hostname(), h.State()))
		}
	}
	return found
}

func (s share) stale() []string { return Fleet{Hosts: s.lost(), Claims: s.claims}.Stale() }

// hazards names the pools by which a host could go to the wrong cluster.
func (s share) hazards() (found []string) {
	if s.neighbours == nil && s.strangers == nil {
		return nil
	}
	for _, c := range append([]Cluster{s.Cluster}, s.neighbours...) {
		for _, pool := range c.Pools {
			name := "NodePool " + pool.Namespace + "/" + pool.Name
			if takesAny(pool) {
				found = append(found, name+" has no agentLabelSelector")
			} else if c.ControlPlane != s.ControlPlane && s.overlaps(pool) {
				found = append(found, name+" selects the same hosts as a pool of "+s.Name)
			}
		}
	}
	return found
}

func (s share) overlaps(other hyperv1.NodePool) bool {
	return slices.ContainsFunc(s.Pools, func(own hyperv1.NodePool) bool {
		return !takesAny(own) &&
			(metav1.FormatLabelSelector(selectorOf(own)) == metav1.FormatLabelSelector(selectorOf(other)) ||
				slices.ContainsFunc(s.hosts, func(h Host) bool {
					return h.Matches(selectorOf(own)) && h.Matches(selectorOf(other))
				}))
	})
}
