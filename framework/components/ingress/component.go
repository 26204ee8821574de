// Package ingress declares the ingress operator.
package ingress

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/internal/branches"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
)

// Component runs in a KubeVirt guest, or alone. With no DNS zone and no canary image, it has nothing to dial.
var Component = component.Provide(component.Component{
	Name: "ingress-operator", Repository: "github.com/openshift/cluster-ingress-operator",
	Image:    component.Image{Tag: "cluster-ingress-operator", Path: "usr/bin/ingress-operator"},
	Branches: branches.PerStream("master", branches.InPayload),
	Checkout: component.Checkout{
		Module: "github.com/openshift/cluster-ingress-operator",
		CRDs: []string{
			"manifests/00-custom-resource-definition.yaml", "manifests/00-custom-resource-definition-internal.yaml",
		},
		RBAC:           []string{"manifests/00-cluster-role*.yaml", "manifests/01-*role*.yaml"},
		ServiceAccount: "ingress-operator",
	},
	Guests: "kubevirt", StandIn: []string{"kubevirt"}, Namespace: apis.IngressOperatorNamespace,
	Kinds: component.Kinds{
		Namespaced: []evidence.Kind{
			evidence.NewKind("ingress.operator.openshift.io", "v1", "DNSRecord", "dnsrecords"),
			evidence.Routes, evidence.ServiceMonitors,
		},
		ClusterScoped: []evidence.Kind{
			evidence.ClusterOperators, evidence.Networks, evidence.FeatureGates, evidence.APIServers,
			configKind("Ingress", "ingresses"), configKind("DNS", "dnses"), configKind("Proxy", "proxies"),
		},
	},
	Objects: `
{apiVersion: v1, kind: Namespace, metadata: {name: openshift-config-managed}}
---
{apiVersion: config.openshift.io/v1, kind: DNS, metadata: {name: cluster}, spec: {}}
---
{apiVersion: config.openshift.io/v1, kind: APIServer, metadata: {name: cluster}, spec: {}}
---
{apiVersion: config.openshift.io/v1, kind: Network, metadata: {name: cluster}, spec: {}}
---
{apiVersion: config.openshift.io/v1, kind: FeatureGate, metadata: {name: cluster}, spec: {}}
---
apiVersion: config.openshift.io/v1
kind: Ingress
metadata: {name: cluster}
spec: {domain: apps.{{.Owner.Name}}.lab.invalid}`,
	// Under an external control plane it makes no IngressController, so a spec has only its own.
	Alone: &component.Alone{
		Kinds: component.Kinds{ClusterScoped: []evidence.Kind{evidence.Infrastructures, evidence.ClusterVersions}},
		Objects: `
{apiVersion: v1, kind: Namespace, metadata: {name: openshift-ingress}}
---
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version}
spec: {clusterID: 00000000-0000-4000-8000-000000000000}
---
apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata: {name: cluster}
spec: {}
status: {platformStatus: {type: None}, controlPlaneTopology: External, infrastructureTopology: HighlyAvailable}`,
	},
	Command:    commandFor,
	FixedPorts: true, // its manager's metrics, on 8080
	Ready: func(ctx context.Context, site component.Site) error {
		key := client.ObjectKey{Namespace: apis.IngressNamespace, Name: "router-" + apis.DefaultIngress}
		return site.Get(ctx, key, &appsv1.Deployment{})
	},
	// It dies on reading a gate that the cluster lists neither as on nor as off.
	Mend: func(ctx context.Context, site component.Site, crash error) bool {
		match := unlistedGate.FindStringSubmatch(crash.Error())
		if match == nil {
			return false
		}
		added, err := listGates(ctx, site, configv1.FeatureGateName(match[1]))
		return added && err == nil
	},
	Probe: ingressProbe,
})

// RouterImage is never pulled.
const RouterImage = "lab.invalid/haproxy-router"

var unlistedGate = regexp.MustCompile(`panic: feature "(\w+)" is not registered`)

func configKind(kind, plural string) evidence.Kind {
	return evidence.NewKind(configv1.GroupName, "v1", kind, plural)
}

func commandFor(ctx context.Context, site component.Site) (component.Command, error) {
	command := component.Command{Args: []string{
		"start", "--namespace=" + site.Namespace, "--image=" + RouterImage,
		"--release-version=" + site.Version.String(), "--shutdown-file=",
		fmt.Sprint("--metrics-listen-addr=127.0.0.1:", site.MetricsPort),
	}}
	if site.Kubeconfig == "" { // The stand-in reads no gate.
		return command, nil
	}
	// The gates that its branches have read.
	known := []configv1.FeatureGateName{"GCPCustomAPIEndpoints"}
	for _, stream := range facts.Streams {
		known = append(known, stream.Ingress.Gates...)
	}
	_, err := listGates(ctx, site, known...)
	command.Assumed = []string{
		fmt.Sprintf("the ingress operator's feature gates are off but for %v, as by default on %s",
			facts.Of(site.Version).Ingress.Gates, site.Version.Stream()),
	}
	return command, err
}

// listGates adds gates to the cluster's, as on if they are by default.
func listGates(ctx context.Context, site component.Site, names ...configv1.FeatureGateName) (added bool, err error) {
	var gates configv1.FeatureGate
	if err := site.Get(ctx, client.ObjectKey{Name: "cluster"}, &gates); err != nil {
		return false, err
	}
	if gates.Status.FeatureGates == nil {
		gates.Status.FeatureGates = []configv1.FeatureGateDetails{{Version: site.Version.String()}}
	}
	for _, name := range names {
		list := &gates.Status.FeatureGates[0].Disabled
		if slices.Contains(facts.Of(site.Version).Ingress.Gates, name) {
			list = &gates.Status.FeatureGates[0].Enabled
		}
		if gate := (configv1.FeatureGateAttributes{Name: name}); !slices.Contains(*list, gate) {
			*list, added = append(*list, gate), true
		}
	}
	return added, site.Status().Update(ctx, &gates)
}

// ingressProbe changes an IngressController that the operator refuses, for its empty list of ciphers, and so builds
// nothing for. It still notes each generation that it has examined.
func ingressProbe(ctx context.Context, site component.Site) (func(context.Context) error, error) {
	probe := &operatorv1.IngressController{ObjectMeta: site.ProbeMeta(), Spec: operatorv1.IngressControllerSpec{
		// Were it accepted, it would have no router and no route.
		Domain: site.Name + ".invalid", Replicas: new(int32(0)),
		RouteSelector:              &metav1.LabelSelector{MatchLabels: site.ProbeMeta().Labels},
		EndpointPublishingStrategy: &operatorv1.EndpointPublishingStrategy{Type: operatorv1.PrivateStrategyType},
		TLSSecurityProfile: &configv1.TLSSecurityProfile{
			Type: configv1.TLSProfileCustomType,
			Custom: &configv1.CustomTLSProfile{
				TLSProfileSpec: configv1.TLSProfileSpec{Ciphers: []string{}, MinTLSVersion: configv1.VersionTLS12},
			},
		},
	}}
	change := fmt.Appendf(nil, `{"spec": {"routeSelector": {"matchLabels": {%q: "%d"}}}}`,
		liveness.Label, time.Now().UnixNano())
	err := site.Patch(ctx, probe, client.RawPatch(types.MergePatchType, change))
	if apierrors.IsNotFound(err) {
		err = site.Create(ctx, probe)
	}
	asked := probe.Generation
	return func(ctx context.Context) error {
		err := site.Get(ctx, client.ObjectKeyFromObject(probe), probe)
		if err != nil || probe.Status.ObservedGeneration >= asked {
			return err
		}
		return fmt.Errorf("it has not examined a change to the IngressController %s", probe.Name)
	}, err
}
