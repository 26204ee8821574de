package gather

import (
	"encoding/json"
	"maps"
	"path"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"

	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// oneCollection is how far apart two must-gathers may be and still show one state of a cluster.
const oneCollection = time.Hour

// traits are what some sources give away about the cluster that they came from.
type traits struct {
	sources []*source
	uids    map[identity]string
	// hub has hosted clusters, and guest is one. A cluster can be both.
	hub, guest bool
	// dumpedGuest is a folder in which a dump keeps another cluster than the hub.
	dumpedGuest bool
	// nodesIn has the folders whose files list Nodes.
	nodesIn map[string]bool
	// nodes are the names of its Nodes, and runsOn those that its pods and Machines give.
	nodes, runsOn map[string]bool
	// run and mustGather are the source of that sort, if there is one.
	run, mustGather *source
}

// clues are the fields that tie an object to its cluster.
type clues struct {
	Metadata       struct{ Labels map[string]string }
	InvolvedObject struct{ UID string }
	Spec           struct{ NodeName string }
	Status         struct {
		NodeRef              struct{ Name string }
		ControlPlaneTopology configv1.TopologyMode
	}
}

// traitsOf also returns the source's links: the UIDs and nodes that it has or refers to.
func traitsOf(s *source) (*traits, map[string]bool) {
	t := &traits{sources: []*source{s}, uids: map[identity]string{}, nodesIn: map[string]bool{}}
	t.nodes, t.runsOn = map[string]bool{}, map[string]bool{}
	t.dumpedGuest = s.laidOut &&
		(strings.HasPrefix(path.Base(s.path), "hostedcluster-") ||
			path.Base(path.Dir(s.path)) == "external-infra-clusters")
	if s.timers != nil {
		t.run = s
	} else if s.isMustGather() {
		t.mustGather = s
	}
	links := map[string]bool{}
	for id, o := range s.objects {
		// A field of another type is some other kind's, and no clue.
		var c clues
		_ = json.Unmarshal(o.json, &c)
		node := c.Spec.NodeName
		switch {
		case o.is(evidence.Nodes):
			node, t.nodesIn[s.folder()] = o.name, true
			t.guest = t.guest || c.Metadata.Labels[hyperv1.NodePoolLabel] != ""
		case o.is(evidence.Machines):
			node = c.Status.NodeRef.Name
		case o.is(evidence.Infrastructures):
			t.guest = t.guest || c.Status.ControlPlaneTopology == configv1.ExternalTopologyMode
		case o.kind.Group == hyperv1.GroupVersion.Group,
			o.kind.Group == evidence.CAPIMachines.Group,
			strings.HasSuffix(o.kind.Group, "agent-install.openshift.io"):
			t.hub = true
		}
		switch {
		case diagnosis.Obfuscated(node):
			node = ""
		case o.is(evidence.Nodes):
			t.nodes[node] = true
		case node != "":
			t.runsOn[node] = true
		}
		for _, link := range append([]string{o.uid, node, c.InvolvedObject.UID}, o.owners...) {
			links[link] = true
		}
		// A pod or a node may come back under its name.
		if o.uid != "" && !o.is(evidence.Pods) && !o.is(evidence.Nodes) {
			t.uids[id] = o.uid
		}
	}
	delete(links, "")
	// CI names the hub's own dump in that way too.
	t.dumpedGuest = t.dumpedGuest && !t.hub
	return t, links
}

func (s *source) folder() string {
	if s.laidOut {
		return s.path
	}
	return path.Dir(s.path)
}

func (t *traits) absorb(other *traits) {
	t.sources = append(t.sources, other.sources...)
	maps.Copy(t.uids, other.uids)
	maps.Copy(t.nodes, other.nodes)
	maps.Copy(t.runsOn, other.runsOn)
	maps.Copy(t.nodesIn, other.nodesIn)
	t.hub, t.guest, t.dumpedGuest = t.hub || other.hub, t.guest || other.guest, t.dumpedGuest || other.dumpedGuest
	if t.run == nil {
		t.run = other.run
	}
	if t.mustGather == nil {
		t.mustGather = other.mustGather
	}
}

// contradicts reports two clusters, or two states of one, whatever links them. Node names repeat between networks.
func (t *traits) contradicts(other *traits) bool {
	if t.run != nil && other.run != nil && !t.run.taken.Equal(other.run.taken) || t.mustGather != nil &&
		other.mustGather != nil && t.mustGather.taken.Sub(other.mustGather.taken).Abs() > oneCollection {
		return true
	}
	few, many := t.uids, other.uids
	if len(few) > len(many) {
		few, many = many, few
	}
	differ := false
	for id, uid := range few {
		if many[id] == uid {
			return false
		}
		differ = differ || many[id] != ""
	}
	return differ || t.hub && other.dumpedGuest || other.hub && t.dumpedGuest
}

// couldBe reports whether sources that nothing links may still be of one cluster.
func (t *traits) couldBe(other *traits) bool {
	apart := func(a, b *traits) bool {
		return a.hub && b.guest && !b.hub || a.dumpedGuest && b.sources[0].laidOut || a.run != nil && b.run != nil ||
			a.runsElsewhereThan(b)
	}
	if t.contradicts(other) || apart(t, other) || apart(other, t) {
		return false
	}
	for folder := range other.nodesIn {
		if t.nodesIn[folder] {
			return true
		}
	}
	return len(t.nodesIn) == 0 || len(other.nodesIn) == 0
}

// runsElsewhereThan reports pods or Machines none of which is on a Node of the other's.
func (t *traits) runsElsewhereThan(other *traits) bool {
	for node := range t.runsOn {
		if other.nodes[node] {
			return false
		}
	}
	return len(t.nodes) == 0 && len(t.runsOn) > 0 && len(other.nodes) > 0
}

// telling reports sources that say what sort of cluster they are from.
func (t *traits) telling() bool { return t.hub || t.guest || t.dumpedGuest || len(t.nodesIn) > 0 }
