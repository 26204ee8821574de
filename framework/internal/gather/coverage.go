package gather

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// An object shows only that it exists. This file decides where evidence says that there are no others.

var (
	// neverNone are in every cluster, so an empty list of them is of one namespace or one label.
	neverNone = []evidence.Kind{evidence.Pods, evidence.Deployments, evidence.Nodes}
	// machineAPI count only in that API's own namespace.
	machineAPI = []evidence.Kind{evidence.MachineSets, evidence.Machines}
	// inFolders are the kinds that must-gather, Insights and hypershift dump list in full, and save one to a file.
	inFolders = []evidence.Kind{evidence.MachineSets, evidence.Machines, evidence.Nodes, evidence.ClusterAutoscalers,
		evidence.NodePools, evidence.CAPIMachines, apis.AgentMachines}
)

func among(kinds []evidence.Kind, kind schema.GroupKind) bool {
	return slices.ContainsFunc(kinds, func(k evidence.Kind) bool { return k.GroupKind() == kind })
}

// cover records what one list of the file is a list of. Objects are those of its items that are read.
func (f *file) cover(list document, objects []*object) {
	if f.place.laidOut && f.place.name == "" {
		f.listed = append(f.listed, scope{f.place.kinds[0], f.place.namespace})
		return
	}
	if len(list.items) == 0 {
		f.coverEmpty(list)
		return
	}
	namespaces := map[string]bool{}
	for _, item := range list.items {
		namespaces[item.Metadata.Namespace] = true
	}
	delete(namespaces, "")
	for _, o := range objects {
		listed := o.scope
		// Only oc get -A lists several namespaces, and the commands that findings give put the group in the name.
		if len(namespaces) > 1 || f.place.withGroup && slices.Contains(f.place.kinds, o.kind) {
			listed.namespace = ""
		}
		if !slices.Contains(f.listed, listed) {
			f.listed = append(f.listed, listed)
		}
	}
}

func (f *file) coverEmpty(list document) {
	kinds := f.place.kinds
	typed := schema.GroupKind{Group: list.GroupVersionKind().Group, Kind: strings.TrimSuffix(list.Kind, "List")}
	if typed.Kind != "" {
		kinds = slices.DeleteFunc(
			slices.Clone(kinds),
			func(kind schema.GroupKind) bool { return kind != judgedAs(typed) },
		)
	}
	switch {
	case len(kinds) == 1 && (f.place.namespace != "" || !among(neverNone, kinds[0])):
		f.listed = append(f.listed, scope{kinds[0], f.place.namespace})
	case len(kinds) == 1 || len(f.objects) > 0 || !f.named:
		// It says nothing, and is no damage.
	case typed.Kind != "":
		f.problem = errEmptyWhere
	default:
		f.problem = errUnnamedEmpty
	}
}

// coverCollection adds what follows from the tool that made the source.
func (s *source) coverCollection() {
	for kind, namespaces := range s.everywhere {
		if !slices.ContainsFunc(namespaces, func(namespace string) bool { return !s.listed[scope{kind, namespace}] }) {
			s.listed[scope{kind: kind}] = true
		}
	}
	dump := false
	for id := range s.objects {
		dump = dump || s.laidOut && len(s.listed) > 0 && id.kind == evidence.HostedClusters.GroupKind()
	}
	if !s.insights && !s.isMustGather() && !dump {
		return
	}
	for id := range s.objects {
		if among(inFolders, id.kind) {
			s.folders[id.scope] = true
		}
	}
}

// Covers implements diagnosis.Cluster.
func (c *Cluster) Covers(q evidence.Query) bool {
	asked := scope{q.Kind.GroupKind(), q.Namespace}
	if c.damage(asked) != nil {
		return false
	}
	if asked.namespace == "" && among(machineAPI, asked.kind) {
		asked.namespace = apis.MachineAPINamespace
	}
	return c.lacksAPI(asked.kind) || c.lists(asked) || c.folders[asked]
}
