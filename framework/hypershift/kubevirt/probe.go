package kubevirt

import (
	"context"
	"fmt"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
)

// probe is an IngressController that the operator refuses, for its empty list of ciphers, and so builds nothing for.
// Were it accepted, it would have no router and no route.
func (c *Cluster) probe() *operatorv1.IngressController {
	marked := map[string]string{liveness.Label: c.Env.Name}
	return &operatorv1.IngressController{
		ObjectMeta: metav1.ObjectMeta{Namespace: apis.IngressOperatorNamespace, Name: c.Env.Name, Labels: marked},
		Spec: operatorv1.IngressControllerSpec{
			Domain: c.Env.Name + ".invalid", Replicas: new(int32(0)),
			RouteSelector:              &metav1.LabelSelector{MatchLabels: marked},
			EndpointPublishingStrategy: &operatorv1.EndpointPublishingStrategy{Type: operatorv1.PrivateStrategyType},
			TLSSecurityProfile: &configv1.TLSSecurityProfile{
				Type: configv1.TLSProfileCustomType,
				Custom: &configv1.CustomTLSProfile{
					TLSProfileSpec: configv1.TLSProfileSpec{Ciphers: []string{}, MinTLSVersion: configv1.VersionTLS12},
				},
			},
		},
	}
}

// Probes implements topology.Probed. The operator notes each generation of an IngressController that it has examined.
func (c *Cluster) Probes(component string) []liveness.Probe {
	if component != "ingress-operator" {
		return nil
	}
	ask := func(ctx context.Context) (func(context.Context) error, error) {
		probe := c.probe()
		change := fmt.Appendf(nil, `{"spec": {"routeSelector": {"matchLabels": {%q: "%d"}}}}`,
			liveness.Label, time.Now().UnixNano())
		err := c.Guest.Unrecorded.Patch(ctx, probe, client.RawPatch(types.MergePatchType, change))
		if apierrors.IsNotFound(err) {
			err = c.Guest.Create(ctx, probe)
		}
		asked := probe.Generation
		return func(ctx context.Context) error {
			if err := c.Guest.Refresh(ctx, probe); err != nil || probe.Status.ObservedGeneration >= asked {
				return err
			}
			return fmt.Errorf("it has not examined a change to %s", kube.RefTo(probe))
		}, err
	}
	return []liveness.Probe{{Name: "the ingress operator", Ask: ask}}
}
