// Package autoscaleroperator stands in for the cluster-autoscaler-operator. It copies bounds onto MachineSets,
// keeps the autoscaler's Deployment in step with the ClusterAutoscaler, and runs what that Deployment says.
package autoscaleroperator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/component"
	declared "github.com/ocp-repro/ocp-repro/framework/components/autoscaler"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/autoscaler"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/kubelet"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

var deploymentKey = client.ObjectKey{Namespace: apis.MachineAPINamespace, Name: declared.Deployment}

type operator struct {
	spoke    *guest.Guest
	platform string
	// running is the arguments of the autoscaler that stop would end.
	running []string
	stop    func()
}

// Run starts the operator, and a control-plane node for the autoscaler's pod.
func Run(ctx context.Context, spoke *guest.Guest, platform string) error {
	o := &operator{spoke: spoke, platform: platform, stop: func() {}}
	spoke.Control("autoscaler operator", o.pass, evidence.ClusterAutoscalers, evidence.MachineAutoscalers,
		evidence.MachineSets, evidence.Deployments)
	return kubelet.Register(ctx, spoke.Plane, kubelet.Node{
		Name:   spoke.Owner.Name + "-master-0",
		Shape:  facts.Shape{CPUs: 4, GiB: 16},
		Labels: map[string]string{kubelet.MasterLabel: ""},
		Taints: []corev1.Taint{{Key: kubelet.MasterLabel, Effect: corev1.TaintEffectNoSchedule}},
	})
}

func (o *operator) pass(ctx context.Context) error {
	var bounds apis.List[apis.MachineAutoscaler]
	if err := o.spoke.List(ctx, &bounds); err != nil {
		return err
	}
	return errors.Join(plane.Each(ctx, bounds.Items, o.copyBounds), o.syncDeployment(ctx), o.runDeployment(ctx))
}

func (o *operator) copyBounds(ctx context.Context, bounds *apis.MachineAutoscaler) error {
	var set machinev1.MachineSet
	err := o.spoke.Get(ctx, client.ObjectKey{Namespace: bounds.Namespace, Name: bounds.Spec.ScaleTargetRef.Name}, &set)
	if err != nil {
		return client.IgnoreNotFound(err)
	}
	return o.spoke.Change(ctx, &set, func() {
		set.Annotations = labels.Merge(set.Annotations, labels.Set{
			apis.MinSizeAnnotation:                       fmt.Sprint(bounds.Spec.MinReplicas),
			apis.MaxSizeAnnotation:                       fmt.Sprint(bounds.Spec.MaxReplicas),
			"autoscaling.openshift.io/machineautoscaler": bounds.Namespace + "/" + bounds.Name,
		})
	})
}

// syncDeployment owns the pod template and leaves the count alone, as the real operator does.
func (o *operator) syncDeployment(ctx context.Context) error {
	var settings apis.ClusterAutoscaler
	if err := o.spoke.Get(ctx, client.ObjectKey{Name: "default"}, &settings); err != nil {
		return client.IgnoreNotFound(err)
	}
	deployment := &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:       deploymentKey.Namespace,
			Name:            deploymentKey.Name,
			OwnerReferences: plane.OwnedBy(&settings),
		},
	}
	app := map[string]string{"k8s-app": "cluster-autoscaler"}
	deployment.Spec = appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: app},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: app},
			Spec: corev1.PodSpec{
				NodeSelector: map[string]string{kubelet.MasterLabel: ""},
				Tolerations:  []corev1.Toleration{{Key: kubelet.MasterLabel, Operator: corev1.TolerationOpExists}},
				Containers: []corev1.Container{
					{Name: "cluster-autoscaler", Image: declared.Component.Name},
				},
			},
		},
	}
	return o.spoke.Apply(ctx, deployment,
		func() { deployment.Spec.Template.Spec.Containers[0].Args = arguments(settings.Spec, o.platform) })
}

func (o *operator) runDeployment(ctx context.Context) error {
	var deployment appsv1.Deployment
	if err := o.spoke.Get(ctx, deploymentKey, &deployment); client.IgnoreNotFound(err) != nil {
		return err
	}
	var args []string
	if ptr.Deref(deployment.Spec.Replicas, 0) > 0 {
		args = deployment.Spec.Template.Spec.Containers[0].Args
	}
	if slices.Equal(args, o.running) {
		return nil
	}
	o.stop()
	if o.running = args; args != nil {
		o.stop = o.spoke.Start(func(ctx context.Context) error {
			return o.spoke.Run(ctx, declared.Component, func(
				ctx context.Context, command component.Command,
			) error {
				return autoscaler.Run(ctx, o.spoke.Plane, command.Args)
			})
		})
	}
	return nil
}
