package ingress

import (
	"context"

	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/openshift/library-go/pkg/operator/events"
	evictor "github.com/openshift/library-go/pkg/operator/onepodpernodeccontroller"
	"github.com/openshift/library-go/pkg/operator/v1helpers"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/utils/clock"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

// evict runs library-go's one-pod-per-node controller with the arguments that the operator gives it.
func evict(ctx context.Context, cluster *plane.Plane) error {
	pods := informers.NewSharedInformerFactoryWithOptions(cluster.Clientset, 0,
		informers.WithNamespace(apis.IngressNamespace))
	recorder := events.NewKubeRecorder(cluster.Clientset.CoreV1().
		Events(apis.IngressOperatorNamespace), "cluster-ingress-operator", &corev1.ObjectReference{
		APIVersion: "apps/v1",
		Kind:       "Deployment",
		Namespace:  apis.IngressOperatorNamespace,
		Name:       "ingress-operator",
	}, clock.RealClock{})
	defer recorder.Shutdown()
	controller := evictor.NewOnePodPerNodeController("spread-default-router-pods", apis.IngressNamespace,
		&metav1.LabelSelector{
			MatchLabels: map[string]string{apis.RouterLabel: apis.DefaultIngress},
		}, minReadySeconds, recorder, v1helpers.NewFakeOperatorClient(&operatorv1.OperatorSpec{
			ManagementState: operatorv1.Managed,
		}, &operatorv1.OperatorStatus{}, nil), cluster.Clientset, pods.Core().V1().Pods())
	pods.Start(ctx.Done())
	controller.Run(ctx, 1)
	return nil
}
