package acceptance_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const idlerName = "idler"

// playIdler is the main function of a program that answers its probe and does nothing else, if this process has its
// name. So it passes for alive, and a spec runs against it.
func playIdler() {
	if filepath.Base(os.Args[0]) != idlerName {
		return
	}
	cluster, err := kube.Connect(os.Getenv("KUBECONFIG"), ledger.Ledger{})
	if err != nil {
		panic(err)
	}
	answer := client.RawPatch(types.MergePatchType, []byte(`{"status": {"conditions": [{"type": "Seen",
		"status": "True", "reason": "Seen", "message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"}]}}`))
	for range time.Tick(100 * time.Millisecond) {
		for _, kind := range []evidence.Kind{evidence.MachinePools, evidence.HostedClusters} {
			probes := &unstructured.UnstructuredList{}
			probes.SetGroupVersionKind(kind.GroupVersionKind)
			_ = cluster.Unrecorded.List(context.Background(), probes, client.HasLabels{liveness.Label})
			for _, probe := range probes.Items {
				if err := cluster.Unrecorded.Status().Patch(context.Background(), &probe, answer); err != nil {
					fmt.Println(err)
				}
			}
		}
	}
}

func TestEveryBareBugsFixturesFitTheRealCRDsAndAnIdlerGetsNoVerdict(t *testing.T) {
	needsNamespaces(t)
	t.Parallel()
	idler, components := filepath.Join(t.TempDir(), idlerName), sets.New[string]()
	must(t, os.Symlink(program(), idler))
	for _, r := range spec.All() {
		if r.Topology == component.Bare {
			components.Insert(r.Component)
		}
	}
	script := executable(t, "#!/bin/sh\nexec "+spec.ShellWord(idler))
	for _, name := range sets.List(components) {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			lab := labUp(t, "--component", name+"="+script, "--crds", contractData(t, "crds"),
				"--source", name+"="+contractData(t, "component-crds", name))
			results := repro(t, "run", "--config", lab.configFile, "--timeouts-rollout", "1s",
				"--label-filter", "topology:bare && component:"+name).exits(t, report.ExitInconclusive).results(t)
			g.Expect(results).NotTo(BeEmpty())
			for _, r := range results {
				g.Expect(r.Verdict).To(Equal(verdict.Inconclusive), r.Name())
				// A fixture that is refused would have ended it earlier.
				g.Expect(r.Stage).To(BeElementOf(verdict.Precondition, verdict.Trigger, verdict.Observe), r.Reason)
			}
		})
	}
}
