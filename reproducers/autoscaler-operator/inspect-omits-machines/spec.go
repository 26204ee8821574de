// Package relatedmachines reproduces a ClusterOperator that does not name what it scales.
package relatedmachines

import (
	"context"
	"embed"
	"path"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	configv1 "github.com/openshift/api/config/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, bare.BesideComponent)

const bounds = `{apiVersion: autoscaling.openshift.io/v1beta1, kind: MachineAutoscaler, metadata: {name: workers},
  spec: {minReplicas: 1, maxReplicas: 3,
    scaleTargetRef: {apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: workers}}}`

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	operator := hub.Object("ClusterOperator", "cluster-autoscaler")
	machines, own := related(hub, "machine.openshift.io"), related(hub, "autoscaling.openshift.io")
	covered := func(ctx context.Context) (kinds []string, _ error) {
		names, err := machines(ctx)
		for _, name := range names {
			if kind, only, _ := strings.Cut(name, "/"); only == "" || strings.HasPrefix(only, "workers") {
				kinds = append(kinds, kind)
			}
		}
		return kinds, err
	}
	r.Control("it still lists its own kinds", own, ContainElements("machineautoscalers", "clusterautoscalers"))
	r.Control("it names no Machine that it does not scale", machines, Not(ContainElement("machines/master-0")))

	By("autoscaling a MachineSet")
	Expect(hub.Add(ctx, bounds)).To(Succeed())
	Eventually(hub.Object("MachineSet", "workers").Get).
		Should(match.Field("metadata.annotations["+apis.MaxSizeAnnotation+"]", "3"))
	Expect(operator.PatchStatus(ctx, `{status: {relatedObjects: null}}`)).To(Succeed())

	r.Once(ctx, "it has listed them again", operator.Get, match.Field("status.relatedObjects", Not(BeEmpty())))
	return r.Should(ctx, "its related objects cover the MachineSet and its Machine", covered,
		ContainElements("machinesets", "machines"))
}

// related is a subject: the operator's related objects of one API group. An empty name stands for all of a kind.
func related(hub *bare.Hub, group string) func(context.Context) ([]string, error) {
	return func(ctx context.Context) (names []string, _ error) {
		var operator configv1.ClusterOperator
		err := hub.Get(ctx, client.ObjectKey{Name: "cluster-autoscaler"}, &operator)
		for _, object := range operator.Status.RelatedObjects {
			if object.Group == group {
				names = append(names, path.Join(object.Resource, object.Name))
			}
		}
		return names, err
	}
}
