package acceptance_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/internal/jsonfile"
	"github.com/ocp-repro/ocp-repro/internal/shell"
)

const operatorName = "small-operator"

// smallOperator is a program in the ingress operator's place. It keeps the routers' count and, unless its
// script sets EVICT_AFTER, evicts nothing.
type smallOperator struct {
	// script starts it.
	script, notesFile string
}

// operatorNotes is what the program found around it.
type operatorNotes struct {
	Args, Env       []string
	ReachedListener bool
	PID             int
}

// newSmallOperator also opens a listener for it to try.
func newSmallOperator(t *testing.T) smallOperator {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	dir := t.TempDir()
	link, notes := filepath.Join(dir, operatorName), filepath.Join(dir, "notes.json")
	must(t, os.Symlink(program(), link))
	return smallOperator{fmt.Sprintf("#!/bin/sh\nexec %s %s %s \"$@\"\n", shell.Word(link), listener.Addr(),
		shell.Word(notes)), notes}
}

// evicting has the reported bug, with routers that have been ready for a time.
func (o smallOperator) evicting(after string) smallOperator {
	o.script = strings.Replace(o.script, "exec ", "EVICT_AFTER="+after+" exec ", 1)
	return o
}

// rebuilt is a program of its own, since verify takes two wrappers of one for one build.
func (o smallOperator) rebuilt(t *testing.T) smallOperator {
	link := filepath.Join(filepath.Dir(o.notesFile), operatorName)
	must(t, os.Remove(link))
	must(t, os.WriteFile(link, []byte(readText(t)(program())+link), 0o700))
	return o
}

func (o smallOperator) notes(t *testing.T) operatorNotes {
	t.Helper()
	notes, err := jsonfile.Read[operatorNotes](o.notesFile)
	must(t, err)
	return notes
}

// playOperator is the program's main function, if this process has its name.
func playOperator() {
	if filepath.Base(os.Args[0]) != operatorName {
		return
	}
	_, dialErr := net.Dial("tcp", os.Args[1])
	notes, _ := json.Marshal(operatorNotes{
		Args: os.Args[3:], Env: os.Environ(), ReachedListener: dialErr == nil, PID: os.Getpid(),
	})
	cluster, err := kube.Connect(os.Getenv("KUBECONFIG"), ledger.Ledger{})
	if err != nil || os.WriteFile(os.Args[2], notes, 0o600) != nil {
		panic(err)
	}
	readGate(cluster.Unrecorded, "OnlyThisBuildReadsIt")
	for range time.Tick(100 * time.Millisecond) {
		ctx, api := context.Background(), cluster.Unrecorded
		if err := errors.Join(keepRouters(ctx, api), noteGenerations(ctx, api), evictTwins(ctx, api)); err != nil {
			fmt.Println(err)
		}
	}
}

// readGate fails as library-go does.
func readGate(api client.Client, name configv1.FeatureGateName) {
	var gates configv1.FeatureGate
	if err := api.Get(context.Background(), client.ObjectKey{Name: "cluster"}, &gates); err != nil {
		panic(err)
	}
	if !slices.Contains(gates.Status.FeatureGates[0].Disabled, configv1.FeatureGateAttributes{Name: name}) {
		panic(fmt.Errorf("feature %q is not registered in FeatureGates", name))
	}
}

func keepRouters(ctx context.Context, api client.Client) error {
	var controller operatorv1.IngressController
	if err := api.Get(ctx, client.ObjectKey{Namespace: apis.IngressOperatorNamespace, Name: apis.DefaultIngress},
		&controller); err != nil {
		return err
	}
	labels := map[string]string{apis.RouterLabel: apis.DefaultIngress}
	routers := &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: apis.IngressNamespace, Name: "router-default"},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec: corev1.PodSpec{Containers: []corev1.Container{
					{
						Name:  "router",
						Image: "router",
						Resources: corev1.ResourceRequirements{
							Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m")},
						},
					},
				}, TopologySpreadConstraints: []corev1.TopologySpreadConstraint{{
					// It turns the scheduler's own spreading off.
					MaxSkew: 1, TopologyKey: corev1.LabelTopologyZone, WhenUnsatisfiable: corev1.ScheduleAnyway,
				}}},
			},
		},
	}
	_, err := controllerutil.CreateOrPatch(ctx, api, routers,
		func() error { routers.Spec.Replicas = controller.Spec.Replicas; return nil })
	return err
}

func noteGenerations(ctx context.Context, api client.Client) error {
	var controllers operatorv1.IngressControllerList
	err := api.List(ctx, &controllers)
	for _, c := range controllers.Items {
		if c.Status.ObservedGeneration != c.Generation {
			c.Status.ObservedGeneration = c.Generation
			err = errors.Join(err, api.Status().Update(ctx, &c))
		}
	}
	return err
}

func evictTwins(ctx context.Context, api client.Client) error {
	age, _ := time.ParseDuration(os.Getenv("EVICT_AFTER"))
	var pods corev1.PodList
	if err := api.List(ctx, &pods, client.InNamespace(apis.IngressNamespace)); err != nil || age == 0 {
		return err
	}
	settled := slices.DeleteFunc(pods.Items, func(p corev1.Pod) bool {
		return p.DeletionTimestamp != nil || !kube.PodReady(p) || time.Since(p.Status.StartTime.Time) < age
	})
	if len(settled) != 2 || settled[0].Spec.NodeName != settled[1].Spec.NodeName {
		return nil
	}
	return api.SubResource("eviction").Create(ctx, &settled[0], &policyv1.Eviction{})
}
