// Package hive stands in for Hive: it installs and deprovisions spokes, and turns MachinePools into their MachineSets.
package hive

import (
	"context"
	"errors"
	"slices"
	"sync"

	hivev1 "github.com/openshift/hive/apis/hive/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	declared "github.com/ocp-repro/ocp-repro/framework/components/hive"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/autoscaleroperator"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/launcher"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/machineapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

// The kinds that Hive adds to a hub.
var (
	Namespaced    = []evidence.Kind{evidence.ClusterDeployments, evidence.MachinePools}
	ClusterScoped = []evidence.Kind{evidence.ClusterImageSets}
)

// Guests is the kind of Hive's spokes.
var Guests = guest.Kind{Topology: "hive", Plane: plane.Options{
	Namespaced:    append(slices.Clone(machineapi.Kinds), evidence.MachineAutoscalers),
	ClusterScoped: []evidence.Kind{evidence.ClusterAutoscalers},
	Namespaces:    []string{apis.MachineAPINamespace},
}}

const protectedDelete = "hive.openshift.io/protected-delete"

type controller struct {
	fleet *guest.Fleet
	hub   *plane.Plane
	loop  *plane.Loop
	// unadopted has the UIDs of the spokes whose first workers belong to no pool.
	unadopted *sync.Map
	// real is nil without a build.
	real *realHive
}

// Run starts Hive on the fleet's hub.
func Run(fleet *guest.Fleet) {
	c := controller{fleet: fleet, hub: fleet.Hub, unadopted: &sync.Map{}}
	if _, isReal := fleet.Launcher.Builds[declared.Component.Name]; isReal {
		c.real = &realHive{fleet: fleet}
	}
	c.loop = c.hub.NewLoop(evidence.ClusterDeployments, evidence.MachinePools)
	c.loop.Start(c.hub, "Hive", c.pass)
}

func (c controller) pass(ctx context.Context) error {
	var deployments hivev1.ClusterDeploymentList
	var pools hivev1.MachinePoolList
	if err := errors.Join(c.hub.List(ctx, &deployments), c.hub.List(ctx, &pools)); err != nil {
		return err
	}
	// The agent provider makes ClusterDeployments too, which assisted-service handles.
	own := slices.DeleteFunc(deployments.Items,
		func(cd hivev1.ClusterDeployment) bool { return cd.Spec.Provisioning == nil })
	if c.real != nil {
		return plane.Each(ctx, own, c.reconcile)
	}
	return errors.Join(plane.Each(ctx, own, c.reconcile), plane.Each(ctx, pools.Items, c.reconcilePool))
}

func (c controller) reconcile(ctx context.Context, cd *hivev1.ClusterDeployment) error {
	if cd.DeletionTimestamp != nil {
		return c.deprovision(ctx, cd)
	}
	if cd.Spec.Installed || slices.ContainsFunc(cd.Status.Conditions,
		func(c hivev1.ClusterDeploymentCondition) bool { return c.Type == hivev1.ProvisionStoppedCondition }) {
		return nil
	}
	if err := c.hub.AddFinalizer(ctx, cd, hivev1.FinalizerDeprovision); err != nil {
		return err
	}
	order, err := c.readOrder(ctx, cd)
	if err != nil {
		return errors.Join(c.setCondition(ctx, cd, hivev1.RequirementsMetCondition, corev1.ConditionFalse,
			"RequirementsNotMet", err.Error()), plane.ErrPending)
	}
	spoke, err := c.install(ctx, cd, order)
	if errors.Is(err, plane.ErrPending) {
		return errors.Join(c.setCondition(ctx, cd, hivev1.ProvisionedCondition, corev1.ConditionFalse,
			hivev1.ProvisionedReasonProvisioning, "Cluster provision created"), err)
	} else if err != nil {
		return errors.Join(c.setCondition(ctx, cd, hivev1.ProvisionFailedCondition, corev1.ConditionTrue,
			"InstallFailed", err.Error()), c.setCondition(ctx, cd, hivev1.ProvisionStoppedCondition,
			corev1.ConditionTrue, "InstallAttemptsLimitReached", "Install attempts limit reached"))
	}
	kubeconfig := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:       cd.Namespace,
			Name:            cd.Name + "-admin-kubeconfig",
			OwnerReferences: plane.OwnedBy(cd),
		},
		Data: map[string][]byte{"kubeconfig": spoke.AdminKubeconfig()},
	}
	if err := c.hub.Ensure(ctx, kubeconfig); err != nil {
		return err
	}
	if err := c.setCondition(ctx, cd, hivev1.ProvisionedCondition, corev1.ConditionTrue,
		hivev1.ProvisionedReasonProvisioned, "Cluster is provisioned"); err != nil {
		return err
	}
	err = c.setCondition(ctx, cd, hivev1.UnreachableCondition, corev1.ConditionFalse, "ClusterReachable", "")
	if err != nil {
		return err
	}
	return c.hub.Change(ctx, cd, func() {
		metav1.SetMetaDataLabel(&cd.ObjectMeta, "hive.openshift.io/version", spoke.Version.String())
		// The lab's hub has delete protection on.
		if _, decided := cd.Annotations[protectedDelete]; !decided {
			metav1.SetMetaDataAnnotation(&cd.ObjectMeta, protectedDelete, "true")
		}
		cd.Spec.Installed = true
		cd.Spec.ClusterMetadata = &hivev1.ClusterMetadata{
			ClusterID:                string(cd.UID),
			InfraID:                  cd.Spec.ClusterName,
			AdminKubeconfigSecretRef: corev1.LocalObjectReference{Name: kubeconfig.Name},
		}
	})
}

func (c controller) install(ctx context.Context, cd *hivev1.ClusterDeployment, order order) (*guest.Guest, error) {
	if err := order.validate(cd); err != nil {
		return nil, err
	}
	// The installer makes the MachineSets of a pool called worker. Hive labels them as that pool's only if it exists by
	// now.
	err := c.hub.Get(ctx, client.ObjectKey{Namespace: cd.Namespace, Name: cd.Name + "-" + installersPool},
		&hivev1.MachinePool{})
	if apierrors.IsNotFound(err) {
		c.unadopted.Store(cd.UID, true)
	}
	return c.fleet.Launch(ctx, cd, guest.Options{
		Kind: Guests, Image: order.image, Waiting: c.loop,
		Install: func(ctx context.Context, spoke *guest.Guest) error {
			if err := c.startPools(ctx, spoke, order.platform); err != nil {
				return err
			}
			machineapi.Controller{
				Cluster: spoke.Plane,
				Join:    spoke.Join,
				Cloud:   &machineapi.QuotaCloud{Name: order.platform, Quota: c.fleet.InstanceQuota},
			}.Run()
			if err := autoscaleroperator.Run(ctx, spoke, order.platform); err != nil {
				return err
			}
			spoke.Info.Add(launcher.StandIns("machine-api", "cluster-autoscaler-operator", "kubelet"))
			return nil
		},
	})
}

func (c controller) startPools(ctx context.Context, spoke *guest.Guest, platform string) error {
	if c.real != nil {
		return c.real.start(ctx, spoke, platform)
	}
	spoke.Info.Add(launcher.StandIns(declared.Component.Name))
	return nil
}

// deprovision needs the cloud's credentials, as the real one does: without them the spoke stays.
func (c controller) deprovision(ctx context.Context, cd *hivev1.ClusterDeployment) error {
	if cd.Annotations[protectedDelete] == "true" {
		return nil
	}
	if _, err := c.readCredentials(ctx, cd); err != nil && c.fleet.Find(cd) != nil {
		return errors.Join(c.setCondition(ctx, cd, hivev1.DeprovisionLaunchErrorCondition, corev1.ConditionTrue,
			"AuthenticationFailed", err.Error()), plane.ErrPending)
	}
	if err := c.fleet.Destroy(ctx, cd); err != nil {
		return err
	}
	return c.hub.RemoveFinalizer(ctx, cd, hivev1.FinalizerDeprovision)
}

func (c controller) setCondition(
	ctx context.Context, cd *hivev1.ClusterDeployment, kind hivev1.ClusterDeploymentConditionType,
	status corev1.ConditionStatus, reason, message string,
) error {
	if slices.ContainsFunc(cd.Status.Conditions, func(c hivev1.ClusterDeploymentCondition) bool {
		return c.Type == kind && c.Status == status && c.Message == message
	}) {
		return nil
	}
	return c.hub.ChangeStatus(ctx, cd, func() {
		others := slices.DeleteFunc(cd.Status.Conditions,
			func(c hivev1.ClusterDeploymentCondition) bool { return c.Type == kind })
		cd.Status.Conditions = append(others, hivev1.ClusterDeploymentCondition{
			Type:               kind,
			Status:             status,
			Reason:             reason,
			Message:            message,
			LastProbeTime:      metav1.Now(),
			LastTransitionTime: metav1.Now(),
		})
	})
}
