package images

import (
	"context"
	"fmt"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/component"
)

// ServeTo prepares one start of a program, with a payload of the site's stream.
func ServeTo(ctx context.Context, site component.Site, names ...string) (Served, error) {
	// None can run without leader election, and each would wait a minute for the lease of its last start.
	if err := site.DeleteAllOf(ctx, &coordinationv1.Lease{}, client.InNamespace(site.Namespace)); err != nil {
		return Served{}, err
	}
	return serve(ctx, site.Version.Stream().String()+".0", names...)
}

// ServeToControlPlane also names the payload in the HostedControlPlane "demo", as each start has its own registry.
func ServeToControlPlane(ctx context.Context, site component.Site, names ...string) (Served, error) {
	served, err := ServeTo(ctx, site, names...)
	if err != nil {
		return served, err
	}
	plane := &hyperv1.HostedControlPlane{ObjectMeta: metav1.ObjectMeta{Namespace: site.Namespace, Name: "demo"}}
	release := fmt.Appendf(nil, `{"spec": {"releaseImage": %q}}`, served.Payload)
	return served, site.Patch(ctx, plane, client.RawPatch(types.MergePatchType, release))
}

// Command has what a program needs to pull from the registry.
func (s Served) Command() component.Command {
	return component.Command{
		Env: []string{"SSL_CERT_FILE=registry.crt"}, Files: map[string]string{"registry.crt": s.authority},
		Ports: []int{s.port}, Values: map[string]string{"ReleaseImage": s.Payload},
		Assumed: []string{"the payload is " + s.Version + " in name, and has no program in it"},
	}
}
