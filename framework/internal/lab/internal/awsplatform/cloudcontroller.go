package awsplatform

import (
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/informers"
	cloudprovider "k8s.io/cloud-provider"
	"k8s.io/cloud-provider/controllers/nodelifecycle"
	controllersmetrics "k8s.io/component-base/metrics/prometheus/controllers"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

const (
	// nodeMonitorPeriod is 5 s in the real cloud controller manager.
	nodeMonitorPeriod = 250 * time.Millisecond
	serviceFinalizer  = "service.kubernetes.io/load-balancer-cleanup"
)

// runNodeLifecycle runs Kubernetes' own controller, which deletes a Node that is not Ready and has no instance.
func (m management) runNodeLifecycle(ctx context.Context) error {
	factory := informers.NewSharedInformerFactory(m.hub.Clientset, 0)
	controller, err := nodelifecycle.NewCloudNodeLifecycleController(factory.Core().V1().Nodes(), m.hub.Clientset,
		provider{account: m.account}, nodeMonitorPeriod)
	if err != nil {
		return err
	}
	factory.Start(ctx.Done())
	defer factory.Shutdown()
	controller.Run(ctx, controllersmetrics.NewControllerManagerMetrics("cloud-controller-manager"))
	return nil
}

// provider answers the questions that the node lifecycle controller asks of a cloud, and no others.
type provider struct {
	cloudprovider.Interface
	account account
}

func (provider) Instances() (cloudprovider.Instances, bool)       { return nil, false }
func (p provider) InstancesV2() (cloudprovider.InstancesV2, bool) { return p, true }

func (p provider) InstanceExists(_ context.Context, node *corev1.Node) (bool, error) {
	id := aws.InstanceID(node.Spec.ProviderID)
	_, state := p.account.Get(aws.EC2Instance, id)
	return id == "" || state != "" && state != "terminated", nil
}

func (provider) InstanceShutdown(context.Context, *corev1.Node) (bool, error) { return false, nil }

func (provider) InstanceMetadata(_ context.Context, node *corev1.Node) (*cloudprovider.InstanceMetadata, error) {
	return &cloudprovider.InstanceMetadata{ProviderID: node.Spec.ProviderID}, nil
}

// balanceServices gives each Service of type LoadBalancer one in the hub's VPC, with the hub's tag.
func (m management) balanceServices(ctx context.Context) error {
	var services corev1.ServiceList
	if err := m.hub.List(ctx, &services); err != nil {
		return err
	}
	return plane.Each(ctx, services.Items, func(ctx context.Context, service *corev1.Service) error {
		name := service.Namespace + "/" + service.Name
		if service.DeletionTimestamp != nil && slices.Contains(service.Finalizers, serviceFinalizer) {
			if err := m.discard(name, aws.LoadBalancer); err != nil {
				return err
			}
			return m.hub.RemoveFinalizer(ctx, service, serviceFinalizer)
		}
		if service.DeletionTimestamp != nil || service.Spec.Type != corev1.ServiceTypeLoadBalancer ||
			len(service.Status.LoadBalancer.Ingress) > 0 {
			return nil
		}
		if err := m.hub.AddFinalizer(ctx, service, serviceFinalizer); err != nil {
			return err
		}
		label := "a" + strings.ReplaceAll(string(service.UID), "-", "")[:31]
		balancer, err := m.ensure(hubInfraID, name, awsapi.Resource{Kind: aws.LoadBalancer, Name: label, VPC: m.vpc})
		if err != nil {
			return err
		}
		_, err = m.ensure(hubInfraID, name,
			awsapi.Resource{Kind: aws.TargetGroup, Name: label, VPC: m.vpc, PartOf: balancer.ID})
		if err != nil {
			return err
		}
		return m.hub.ChangeStatus(ctx, service, func() {
			service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{Hostname: m.DNSName(balancer)}}
		})
	})
}
