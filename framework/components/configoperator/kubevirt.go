package configoperator

import (
	"context"
	"embed"
	"strings"

	"github.com/onsi/gomega"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/spec"
)

//go:embed kubevirt/*.yaml
var kubeVirt embed.FS

// KubeVirt adds the Machines "a" and "b" with their VirtualMachines, and the Service through which the guest's ingress
// is reached. The spec must begin with MoveToKubeVirt.
var KubeVirt = bare.All(bare.BesideComponent, bare.Fixtures(kubeVirt),
	bare.Kinds(component.Kinds{Namespaced: evidence.NewKinds("kubevirt.io/v1", "VirtualMachine")}))

// MoveToKubeVirt makes the control plane again on that platform, since no edit may change it. It then starts the
// operator again, with the controller.
func MoveToKubeVirt(ctx context.Context, r *spec.Run, hub *bare.Hub, controller string) {
	plane := &unstructured.Unstructured{}
	plane.SetGroupVersionKind(evidence.HostedClusters.GroupVersion().WithKind("HostedControlPlane"))
	gomega.Expect(hub.Get(ctx, client.ObjectKey{Namespace: hub.Namespace, Name: "demo"}, plane)).To(gomega.Succeed())
	gomega.Expect(hub.Delete(ctx, plane.DeepCopy())).To(gomega.Succeed())
	status := plane.Object["status"]
	platform := map[string]any{"type": "KubeVirt", "kubevirt": map[string]any{"generateID": "demo"}}
	gomega.Expect(unstructured.SetNestedMap(plane.Object, platform, "spec", "platform")).To(gomega.Succeed())
	plane.SetResourceVersion("")
	gomega.Expect(hub.Create(ctx, plane)).To(gomega.Succeed())
	plane.Object["status"] = status
	gomega.Expect(hub.Status().Update(ctx, plane)).To(gomega.Succeed())
	r.Must(r.Component.Restart(ctx, spec.Settings{
		Args: []string{"--platform-type=KubeVirt", "--controllers=" + controller},
	}))
}

// Report has a Machine list these internal addresses, as Cluster API's provider would.
func Report(ctx context.Context, hub *bare.Hub, machine string, addresses ...string) {
	list := "{type: InternalIP, address: '" + strings.Join(addresses, "'}, {type: InternalIP, address: '") + "'}"
	gomega.Expect(hub.Object("Machine", machine).PatchStatus(ctx, `{status: {addresses: [`+list+`]}}`)).
		To(gomega.Succeed())
}

// EndpointSlice is the one by which the ingress Service reaches a Machine over IPv4.
func EndpointSlice(hub *bare.Hub, machine string) bare.Object {
	return hub.Object("EndpointSlice", "default-ingress-passthrough-service-demo-"+machine+"-ipv4")
}

// Endpoints is a subject for the addresses in that.
func Endpoints(hub *bare.Hub, machine string) func(context.Context) ([]string, error) {
	return func(ctx context.Context) (addresses []string, err error) {
		found, err := EndpointSlice(hub, machine).Get(ctx)
		if slice, exists := found.(*discoveryv1.EndpointSlice); exists {
			for _, endpoint := range slice.Endpoints {
				addresses = append(addresses, endpoint.Addresses...)
			}
		}
		return addresses, err
	}
}
