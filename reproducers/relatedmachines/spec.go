// Package relatedmachines reproduces a ClusterOperator that does not name what it scales.
package relatedmachines

import (
	"context"
	"embed"
	"path"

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

//go:embed bug.yaml
var record []byte

//go:embed *.yaml
var fixtures embed.FS

var _ = spec.Describe(record, bare.With(fixtures, bare.BesideComponent), spec.Cases[*bare.Hub]{"report": report})

const bounds = `{apiVersion: autoscaling.openshift.io/v1beta1, kind: MachineAutoscaler, metadata: {name: workers},
  spec: {minReplicas: 1, maxReplicas: 3,
    scaleTargetRef: {apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: workers}}}`

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	operator := hub.Object("ClusterOperator", "cluster-autoscaler")
	// An empty name stands for all of a kind.
	related := func(ctx context.Context) (names []string, _ error) {
		var status configv1.ClusterOperator
		err := hub.Get(ctx, client.ObjectKey{Name: "cluster-autoscaler"}, &status)
		for _, object := range status.Status.RelatedObjects {
			names = append(names, path.Join(object.Resource, object.Name))
		}
		return names, err
	}
	r.Control("it still lists its own kinds and its namespace", related,
		ContainElements("machineautoscalers", "clusterautoscalers", "namespaces/"+apis.MachineAPINamespace))
	r.Control("it names no Machine that it does not scale", related, Not(ContainElement("machines/master-0")))

	By("autoscaling a MachineSet")
	Expect(hub.Add(ctx, bounds)).To(Succeed())
	Eventually(hub.Object("MachineSet", "workers").Get).
		Should(match.Field("metadata.annotations["+apis.MaxSizeAnnotation+"]", "3"))
	Expect(operator.PatchStatus(ctx, `{status: {relatedObjects: null}}`)).To(Succeed())

	r.Once(ctx, "it has listed them again", related, Not(BeEmpty()))
	return r.Should(ctx, "its related objects cover the MachineSet and its Machine", related, ContainElements(
		MatchRegexp("^machinesets(/workers)?$"), MatchRegexp("^machines(/workers-a)?$")))
}
