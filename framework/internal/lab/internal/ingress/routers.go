package ingress

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	declared "github.com/ocp-repro/ocp-repro/framework/components/ingress"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/kubelet"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

const minReadySeconds = 30

var routerRequests = kube.Resources{MilliCPU: 100, Memory: 256 << 20}

// routers gives each IngressController its Deployment and disruption budget.
type routers struct{ cluster *plane.Plane }

func (r routers) pass(ctx context.Context) error {
	var controllers operatorv1.IngressControllerList
	var infra configv1.Infrastructure
	err := errors.Join(r.cluster.List(ctx, &controllers), r.cluster.Get(ctx, client.ObjectKey{Name: "cluster"}, &infra))
	if err != nil {
		return err
	}
	topology := infra.Status.InfrastructureTopology
	single, apart := topology == configv1.SingleReplicaTopologyMode,
		slices.Contains(r.cluster.Stream.Ingress.ApartOn, topology)
	return plane.Each(ctx, controllers.Items, func(
		ctx context.Context, controller *operatorv1.IngressController,
	) error {
		err := r.cluster.ChangeStatus(ctx, controller,
			func() { controller.Status.ObservedGeneration = controller.Generation })
		if err != nil || !admitted(controller) {
			return err
		}
		meta := metav1.ObjectMeta{Namespace: apis.IngressNamespace, Name: "router-" + controller.Name}
		spec := deploymentSpec(controller, single, apart)
		deployment := &appsv1.Deployment{ObjectMeta: meta}
		return errors.Join(r.syncBudget(ctx, meta, spec),
			r.cluster.Apply(ctx, deployment, func() { deployment.Spec = *spec.DeepCopy() }))
	})
}

// admitted is the part of the operator's validation that the suite meets.
func admitted(controller *operatorv1.IngressController) bool {
	tls := controller.Spec.TLSSecurityProfile
	return tls == nil || tls.Custom == nil || len(tls.Custom.Ciphers) > 0
}

func (r routers) syncBudget(ctx context.Context, meta metav1.ObjectMeta, routers appsv1.DeploymentSpec) error {
	budget, unavailable := &policyv1.PodDisruptionBudget{ObjectMeta: meta}, "50%"
	if *routers.Replicas < 2 {
		return r.cluster.Remove(ctx, budget)
	} else if *routers.Replicas > 2 {
		unavailable = "25%"
	}
	return r.cluster.Apply(ctx, budget, func() {
		budget.Spec.Selector, budget.Spec.MaxUnavailable = routers.Selector, new(intstr.FromString(unavailable))
	})
}

func deploymentSpec(controller *operatorv1.IngressController, singleReplica, apart bool) appsv1.DeploymentSpec {
	replicas, unavailable := ptr.Deref(controller.Spec.Replicas, 2), "25%"
	if singleReplica {
		replicas = ptr.Deref(controller.Spec.Replicas, 1)
	} else if replicas < 4 {
		unavailable = "50%"
	}
	own := labels.Set{apis.RouterLabel: controller.Name}
	hash := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, controller.Name, apart)))[:10]
	withHash := func(operator metav1.LabelSelectorOperator) *metav1.LabelSelector {
		return &metav1.LabelSelector{
			MatchLabels: own,
			MatchExpressions: []metav1.LabelSelectorRequirement{
				{Key: apis.RouterHashLabel, Operator: operator, Values: []string{hash}},
			},
		}
	}
	pod := corev1.PodSpec{
		PriorityClassName:             "system-cluster-critical",
		TerminationGracePeriodSeconds: new(int64(3600)),
		NodeSelector:                  map[string]string{corev1.LabelOSStable: "linux", kubelet.WorkerLabel: ""},
		TopologySpreadConstraints: []corev1.TopologySpreadConstraint{
			{
				MaxSkew:           1,
				TopologyKey:       corev1.LabelTopologyZone,
				WhenUnsatisfiable: corev1.ScheduleAnyway,
				LabelSelector:     withHash(metav1.LabelSelectorOpIn),
			},
		},
		Containers: []corev1.Container{
			{
				Name:      "router",
				Image:     declared.RouterImage,
				Resources: corev1.ResourceRequirements{Requests: kubelet.ResourceList(routerRequests, 0)},
			},
		},
	}
	if apart {
		// Pods of one template keep apart, and a rollout's new pods join the old ones.
		pod.Affinity = &corev1.Affinity{
			PodAntiAffinity: &corev1.PodAntiAffinity{
				RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
					{TopologyKey: corev1.LabelHostname, LabelSelector: withHash(metav1.LabelSelectorOpIn)}},
			},
			PodAffinity: &corev1.PodAffinity{
				PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{
					{
						Weight: 100,
						PodAffinityTerm: corev1.PodAffinityTerm{
							TopologyKey:   corev1.LabelHostname,
							LabelSelector: withHash(metav1.LabelSelectorOpNotIn),
						},
					},
				},
			},
		}
	}
	return appsv1.DeploymentSpec{
		Replicas:        &replicas,
		MinReadySeconds: minReadySeconds,
		Selector:        &metav1.LabelSelector{MatchLabels: own},
		Strategy: appsv1.DeploymentStrategy{
			RollingUpdate: &appsv1.RollingUpdateDeployment{
				MaxUnavailable: new(intstr.FromString(unavailable)),
				MaxSurge:       new(intstr.FromString("25%")),
			},
		},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels.Merge(own, labels.Set{apis.RouterHashLabel: hash})},
			Spec:       pod,
		},
	}
}
