// Package autoscaleroperator declares the cluster autoscaler's operator.
package autoscaleroperator

import (
	"context"
	"fmt"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/internal/branches"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// Component runs beside a healthy Machine API, at the first version of the release's stream.
var Component = component.Provide(component.Component{
	Name: "autoscaler-operator", Repository: "github.com/openshift/cluster-autoscaler-operator",
	Image:    component.Image{Tag: "cluster-autoscaler-operator", Path: "usr/bin/cluster-autoscaler-operator"},
	Branches: branches.PerStream("main", branches.InPayload),
	// It would register its webhooks for a Service that no API server here can reach. Its controllers validate too.
	Checkout: component.Checkout{
		Module: "github.com/openshift/cluster-autoscaler-operator", CRDs: []string{"install/*autoscaler.crd.yaml"},
		RBAC: []string{"install/03_rbac.yaml"}, ServiceAccount: "cluster-autoscaler-operator",
	},
	Namespace: apis.MachineAPINamespace,
	Kinds: component.Kinds{
		Namespaced: []evidence.Kind{
			evidence.MachineSets, evidence.Machines, evidence.ServiceMonitors,
			evidence.NewKind(evidence.ServiceMonitors.Group, "v1", "PrometheusRule", "prometheusrules"),
		},
		ClusterScoped: []evidence.Kind{
			evidence.ClusterOperators, evidence.ClusterVersions, evidence.Infrastructures, evidence.FeatureGates,
			evidence.APIServers,
		},
	},
	Objects: `
{apiVersion: config.openshift.io/v1, kind: APIServer, metadata: {name: cluster}, spec: {}}
---
apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata: {name: cluster}
spec: {}
status: {platformStatus: {type: AWS}}
---
apiVersion: config.openshift.io/v1
kind: FeatureGate
metadata: {name: cluster}
spec: {}
status: {featureGates: [{version: "{{.Version.Stream}}.0"}]}
---
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata: {name: machine-api}
spec: {}
status:
  conditions:
    - {type: Available, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}
    - {type: Degraded, status: "False", lastTransitionTime: "2026-01-01T00:00:00Z"}
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: probe-{{.Name}}, labels: {ocp-repro.io/probe: {{.Name}}}}
spec: {replicas: 1}`,
	Command: func(_ context.Context, site component.Site) (component.Command, error) {
		return component.Command{
			Env: []string{
				fmt.Sprint("RELEASE_VERSION=", site.Version.Stream(), ".0"), "LEADER_ELECTION=false",
				"WEBHOOKS_ENABLED=false", "WEBHOOKS_CERT_DIR=" + site.Dir,
				fmt.Sprint("METRICS_PORT=", site.MetricsPort),
			},
			Assumed: []string{"the autoscaler operator's webhooks and feature gates are off"},
		}, nil
	},
	// Its status has a loop of its own, which the probe does not reach.
	Ready: component.WroteClusterOperator("cluster-autoscaler"),
	// That loop can lose a race with its own informer at the start.
	Mend: func(_ context.Context, _ component.Site, crash error) bool {
		return strings.Contains(crash.Error(), "unable to sync clusteroperators informer")
	},
	Probe: component.RestoresStatus(`{apiVersion: autoscaling.openshift.io/v1beta1, kind: MachineAutoscaler, spec: {
		minReplicas: 1, maxReplicas: 1,
		scaleTargetRef: {apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: probe-SITE}}}`),
})
