package gather

import (
	"path"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// insightsPaths are where the Insights operator saves objects, besides the layout of oc adm inspect.
var insightsPaths = []struct {
	pattern string
	kind    evidence.Kind
}{
	{"config/version.json", evidence.ClusterVersions},
	{"config/infrastructure.json", evidence.Infrastructures},
	{"config/network.json", evidence.Networks},
	{"config/clusteroperator/*.json", evidence.ClusterOperators},
	{"config/node/*.json", evidence.Nodes},
	{"config/pod/*/*.json", evidence.Pods},
	{"conditional/namespaces/*/pods/*/*.json", evidence.Pods},
	{"machinesets/" + apis.MachineAPINamespace + "/*.json", evidence.MachineSets},
	{"config/machines/*/*.json", evidence.Machines},
	{"config/machineautoscalers/*/*.json", evidence.MachineAutoscalers},
}

func (c catalog) locateInInsights(name string) (place, bool) {
	if path.Ext(name) != ".json" {
		return place{}, false
	}
	parts := strings.Split(name, "/")
	for _, p := range insightsPaths {
		start := max(len(parts)-strings.Count(p.pattern, "/")-1, 0)
		if matches, _ := path.Match(p.pattern, path.Join(parts[start:]...)); matches {
			return place{laidOut: true, insights: true, root: strings.Join(parts[:start], "/"),
				name:  strings.TrimSuffix(path.Base(name), ".json"),
				kinds: c.where(func(k evidence.Kind) bool { return k == p.kind })}, true
		}
	}
	return place{}, false
}
