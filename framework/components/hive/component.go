// Package hive declares Hive's manager, and has the fixtures and helpers of its specs on a bare hub.
package hive

import (
	"context"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/internal/branches"
)

// Component is the manager, with the machinepool controller. A bug adds others with Controllers.
var Component = component.Provide(component.Component{
	Name: "hive", Repository: "github.com/openshift/hive",
	Image: component.Image{Path: "opt/services/manager"},
	// Its pipelines build every MCE from master, up to this one.
	Branches: branches.Only("master", "5.2"), ShipsWithMCE: true,
	// Its webhooks are served by another program.
	Checkout: component.Checkout{
		Module: "github.com/openshift/hive", CRDs: []string{"config/crds/*.yaml"},
		RBAC: []string{"config/controllers/hive_controllers_role*.yaml"}, ServiceAccount: "hive-controllers",
	},
	StandIn: []string{"hive"}, AlsoIn: []string{"hive"},
	// A sharded controller asks its StatefulSet how many replicas share the work, and takes it all if there are none.
	// Others copy the placement of the manager's own pod.
	Objects: `{apiVersion: v1, kind: Pod, metadata: {name: manager}, spec: {containers: [{name: manager, image: hive}]}}
{{range $name := list "hive-machinepool" "hive-clustersync"}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: {{$name}}}
spec:
  replicas: 0
  selector: {matchLabels: {app: hive}}
  template: {metadata: {labels: {app: hive}}, spec: {containers: [{name: manager, image: hive}]}}
{{end}}`,
	Command: func(_ context.Context, site component.Site) (component.Command, error) {
		return component.Command{
			Args: []string{"--controllers=machinepool"},
			Env: []string{
				"HIVE_NS=" + site.Namespace, "HIVE_SKIP_LEADER_ELECTION=true", "METRICS_CONFIG_FILE=metrics.json",
				"POD_NAMESPACE=" + site.Namespace, "POD_NAME=manager",
				"HIVE_MACHINEPOOL_POD_NAME=hive-machinepool-0", "HIVE_CLUSTERSYNC_POD_NAME=hive-clustersync-0",
			},
			Files: map[string]string{"metrics.json": "{}"},
		}, nil
	},
	FixedPorts: true, // 8080, 2112 and 6060
	// It gives a pool its conditions before it looks for the pool's cluster. A real hub's webhook wants a platform,
	// and the name CLUSTER-POOL.
	Probe: component.RestoresStatus(`{apiVersion: hive.openshift.io/v1, kind: MachinePool,
		spec: {name: SITE, clusterDeploymentRef: {name: probe}, replicas: 0,
		platform: {aws: {type: m6a.large, rootVolume: {size: 120, type: gp3}}}}}`),
})
