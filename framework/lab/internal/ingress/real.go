package ingress

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/component"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/labinfo"
)

// The further kinds that the real operator watches or reads.
var (
	realNamespaced = []evidence.Kind{
		evidence.NewKind("ingress.operator.openshift.io", "v1", "DNSRecord", "dnsrecords"),
		evidence.NewKind("route.openshift.io", "v1", "Route", "routes"),
		evidence.NewKind("monitoring.coreos.com", "v1", "ServiceMonitor", "servicemonitors"),
	}
	realClusterScoped = []evidence.Kind{
		evidence.ClusterOperators, configKind("FeatureGate", "featuregates"), configKind("Ingress", "ingresses"), configKind("DNS", "dnses"),
		configKind("APIServer", "apiservers"), configKind("Network", "networks"), configKind("Proxy", "proxies"),
	}
)

func configKind(kind, plural string) evidence.Kind {
	return evidence.NewKind(configv1.GroupName, "v1", kind, plural)
}

// knownGates are all that the operator's 4.18 to 4.22 branches have read.
var knownGates = []configv1.FeatureGateName{
	"AzureWorkloadIdentity", "GCPCustomAPIEndpoints", "GatewayAPI", "GatewayAPIController", "GatewayAPIWithoutOLM",
	"IngressControllerDynamicConfigurationManager", "IngressControllerLBSubnetsAWS", "PrivateHostedZoneAWS",
	"RouteExternalCertificate", "SetEIPForNLBIngressController",
}

// unlistedGate is how the operator dies on reading a gate that the cluster lists neither as on nor as off.
var unlistedGate = regexp.MustCompile(`panic: feature "(\w+)" is not registered`)

// runWithGates runs the operator, and starts it again with any further gate that it turns out to read.
func runWithGates(ctx context.Context, g *guest.Guest, domain string, call component.Invocation) error {
	gates := slices.Clone(knownGates)
	call.FixedPorts = true // its manager's metrics, on 8080
	call.Prepare = func(ctx context.Context) error { return furnish(ctx, g, domain, gates) }
	call.Ready = func(ctx context.Context) error {
		return g.Get(ctx, client.ObjectKey{Namespace: apis.IngressNamespace, Name: "router-" + apis.DefaultIngress}, &appsv1.Deployment{})
	}
	for {
		err := g.Components.Run(ctx, call)
		if err == nil {
			return nil
		}
		match := unlistedGate.FindStringSubmatch(err.Error())
		if match == nil || slices.Contains(gates, configv1.FeatureGateName(match[1])) {
			return err
		}
		gates = append(gates, configv1.FeatureGateName(match[1]))
	}
}

// furnish adds the configuration that the real operator reads. With no DNS zone and no canary image, it has nothing to dial.
func furnish(ctx context.Context, g *guest.Guest, domain string, gates []configv1.FeatureGateName) error {
	if err := g.AddKinds(ctx, realNamespaced, realClusterScoped); err != nil {
		return err
	}
	cluster := metav1.ObjectMeta{Name: "cluster"}
	on, details := g.Stream.Ingress.Gates, configv1.FeatureGateDetails{Version: g.Version.String()}
	for _, name := range on {
		details.Enabled = append(details.Enabled, configv1.FeatureGateAttributes{Name: name})
	}
	for _, name := range gates {
		if !slices.Contains(on, name) {
			details.Disabled = append(details.Disabled, configv1.FeatureGateAttributes{Name: name})
		}
	}
	features := &configv1.FeatureGate{ObjectMeta: cluster}
	assumed := fmt.Sprintf("the ingress operator's feature gates are off but for %v, which %s has on by default",
		on, g.Stream.Stream)
	return errors.Join(
		g.Ensure(ctx,
			&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "openshift-config-managed"}},
			&configv1.Ingress{ObjectMeta: cluster, Spec: configv1.IngressSpec{Domain: domain}},
			&configv1.DNS{ObjectMeta: cluster}, &configv1.APIServer{ObjectMeta: cluster}, &configv1.Network{ObjectMeta: cluster}),
		g.Apply(ctx, features, func() { features.Status.FeatureGates = []configv1.FeatureGateDetails{details} }),
		g.Board.Add(ctx, labinfo.Info{Assumed: []string{assumed}}),
	)
}
