// Package autoscaler declares the cluster autoscaler. On a bare hub it scales the pools of hypershift.Autoscaled.
package autoscaler

import (
	"context"
	"errors"
	"runtime"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/internal/branches"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// Deployment is the name of the Deployment that the autoscaler runs from.
const Deployment = "cluster-autoscaler-default"

// Component runs in a spoke, with the arguments of the Deployment that its operator keeps.
var Component = component.Provide(component.Component{
	Name:       "cluster-autoscaler",
	Repository: "github.com/openshift/kubernetes-autoscaler",
	Image:      component.Image{Tag: "cluster-autoscaler", Path: "usr/bin/cluster-autoscaler"},
	Checkout: component.Checkout{
		Module: "k8s.io/autoscaler/cluster-autoscaler",
	},
	Branches:  branches.PerStream("main", branches.InPayload),
	Guests:    "hive",
	StandIn:   []string{"hive"},
	Namespace: apis.MachineAPINamespace,
	Command: func(ctx context.Context, site component.Site) (component.Command, error) {
		var deployment appsv1.Deployment
		key := client.ObjectKey{Namespace: site.Namespace, Name: Deployment}
		if err := site.Get(ctx, key, &deployment); err != nil {
			return component.Command{}, err
		}
		args := deployment.Spec.Template.Spec.Containers[0].Args
		return commandFor(site, evidence.MachineSets.Group, args...), nil
	},
	// Alone it scales Cluster API's MachineDeployments, as it does for a hosted cluster.
	Alone: &component.Alone{
		Kinds: component.Kinds{Namespaced: []evidence.Kind{
			evidence.CAPIMachineDeployments, evidence.CAPIMachineSets, evidence.CAPIMachines,
		}},
		Command: func(_ context.Context, site component.Site) (component.Command, error) {
			return commandFor(site, evidence.CAPIMachines.Group,
				"--cloud-provider=clusterapi", "--namespace="+site.Namespace, "--v=1"), nil
		},
	},
	Ready: func(ctx context.Context, site component.Site) error {
		beat, err := heartbeat(ctx, site)
		if scanned, _ := time.Parse(evidence.TimestampLayout, beat); err != nil || scanned.After(site.Started) {
			return err
		}
		return errors.New("it has not written its status")
	},
	// It needs nothing to do: it rewrites its status after every scan.
	Probe: func(ctx context.Context, site component.Site) (func(context.Context) error, error) {
		last, err := heartbeat(ctx, site)
		return func(ctx context.Context) error {
			if beat, err := heartbeat(ctx, site); err != nil || beat != last && beat != "" {
				return err
			}
			return errors.New("it has not rewritten its status")
		}, err
	},
})

func commandFor(site component.Site, group string, args ...string) (command component.Command) {
	// In place of what it takes from its pod: the credentials, a port of its own and a lease to wait for.
	command.Args = append(args, "--kubeconfig="+site.Kubeconfig, "--address=127.0.0.1:0", "--leader-elect=false")
	command.Env = []string{
		"CAPI_GROUP=" + group, "CAPI_VERSION=v1beta1", "CAPI_SCALE_ZERO_DEFAULT_ARCH=" + runtime.GOARCH,
	}
	if !site.TrueTime { // The ClusterAutoscaler has no field for these waits.
		command.Args = append(command.Args, "--scan-interval=500ms", "--kube-client-qps=200", "--kube-client-burst=400",
			"--node-delete-delay-after-taint=0s", "--unremovable-node-recheck-timeout=1s")
		command.Compressed = []string{
			"the autoscaler scans every 500ms, not 10s, and looks at a busy node again after 1s, not 5m",
		}
	}
	return command
}

func heartbeat(ctx context.Context, site component.Site) (string, error) {
	var status corev1.ConfigMap
	err := site.Get(ctx, client.ObjectKey{Namespace: site.Namespace, Name: apis.AutoscalerStatusName}, &status)
	return status.Annotations[apis.AutoscalerHeartbeat], client.IgnoreNotFound(err)
}
