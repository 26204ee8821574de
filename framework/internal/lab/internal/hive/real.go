package hive

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/component"
	declared "github.com/ocp-repro/ocp-repro/framework/components/hive"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/launcher"
)

// realHive is a build whose MachinePool controller takes the place of the stand-in's. Installing stays with the
// stand-in, since the real one runs the installer in a pod.
type realHive struct {
	fleet *guest.Fleet
	// started is set once it has its spoke. Its network has room for those that it starts with.
	started atomic.Bool
}

// start runs it until the lab ends, as it has finalizers to remove after the spoke has gone.
func (r *realHive) start(ctx context.Context, spoke *guest.Guest, platform string) error {
	if platform != "aws" {
		return fmt.Errorf("the real Hive would dial %s to make MachineSets: use hive.platform aws", platform)
	} else if r.started.Swap(true) {
		return errors.New("the real Hive reaches only the lab's first spoke")
	}
	if err := addControlPlane(ctx, spoke); err != nil {
		return err
	}
	call := launcher.Invocation{
		Component: declared.Component, Cluster: r.fleet.Hub, Spoke: spoke.Plane, Info: spoke.Info,
		Site: component.Site{Version: spoke.Version},
	}
	r.fleet.Hub.Go(func(ctx context.Context) error {
		if err := r.fleet.Launcher.Run(ctx, call); err != nil {
			spoke.Info.Fail(err)
		}
		return nil
	})
	spoke.Info.Add(launcher.StandIns("openshift-install"))
	return nil
}

// addControlPlane gives a spoke what Hive reads of it: the platform, and a Machine from which to take the workers'
// image.
func addControlPlane(ctx context.Context, spoke *guest.Guest) error {
	infrastructure := &configv1.Infrastructure{ObjectMeta: metav1.ObjectMeta{Name: "cluster"}}
	infrastructure.Spec.PlatformSpec.Type = configv1.AWSPlatformType
	master := &machinev1.Machine{ObjectMeta: metav1.ObjectMeta{
		Namespace: apis.MachineAPINamespace, Name: "master-0",
		Labels: map[string]string{"machine.openshift.io/cluster-api-machine-type": "master"},
	}}
	master.Spec.ProviderSpec.Value = &runtime.RawExtension{Raw: []byte(`{"apiVersion": "machine.openshift.io/v1beta1",
		"kind": "AWSMachineProviderConfig", "ami": {"id": "ami-0123456789abcdef0"}}`)}
	err := spoke.AddKinds(ctx, component.Kinds{ClusterScoped: []evidence.Kind{evidence.Infrastructures}})
	if err != nil {
		return err
	}
	if err := spoke.Ensure(ctx, infrastructure, master); err != nil {
		return err
	}
	// With a Node's name, the Machine API leaves it alone.
	return spoke.ChangeStatus(ctx, master, func() {
		master.Status.NodeRef = &corev1.ObjectReference{Kind: "Node", Name: master.Name}
	})
}
