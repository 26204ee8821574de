package launcher

import (
	"context"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/ocp-repro/ocp-repro/framework/internal/fixture"
)

// prepareSpoke gives a component that declares a spoke its objects there, and its kubeconfig.
func prepareSpoke(ctx context.Context, call *Invocation) error {
	c, site := call.Component, &call.Site
	if c.Spoke == nil {
		return nil
	}
	site.Spoke, site.SpokeKubeconfig = call.Spoke.Client, filepath.Join(site.Dir, "spoke.kubeconfig")
	objects, err := fixture.Render("the spoke's objects of "+c.Name, []byte(c.Spoke.Objects), *site)
	if err != nil {
		return err
	}
	if err := createMissing(ctx, call.Spoke, metav1.NamespaceDefault, objects); err != nil {
		return err
	}
	kubeconfig, err := clientcmd.Load(call.Spoke.KubeconfigAt(call.Link.SpokePort, call.Spoke.ComponentToken))
	if err != nil {
		return err
	}
	if c.Spoke.User != "" {
		for _, credentials := range kubeconfig.AuthInfos {
			credentials.Impersonate, credentials.ImpersonateGroups = c.Spoke.User, []string{"system:masters"}
		}
	}
	return clientcmd.WriteToFile(*kubeconfig, site.SpokeKubeconfig)
}
