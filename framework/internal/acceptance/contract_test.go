package acceptance_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// liveSample has each topology once.
var liveSample = []string{"router", "autoscaler on gcp", "agent controls", "aws"}

// liveCheck starts a run, checks it and returns it.
type liveCheck func(t *testing.T, start func() *process) *process

// No run may publish a credential. With upstream's CRDs at hand, this also holds every write against them.
func TestLiveTargetGivesTheLabsVerdictsAndLeavesTheHubAsItWas(t *testing.T) {
	t.Parallel()
	args := []string{"--release", "4.22"}
	if data := os.Getenv("REPRO_CONTRACT_DATA"); data != "" {
		args = append(args, "--crds", filepath.Join(data, "crds"))
	}
	h := labUp(t, args...)
	var jobs []string
	live := func(name string, check liveCheck, args ...string) {
		t.Run(name, func(t *testing.T) {
			if !slices.Contains(liveSample, name) {
				needsFull(t)
			}
			run := check(t, func() *process { return withMarkers(t, h, append(args, "--target", "live")...) })
			run.publishesNone(t, h.Config.BearerToken)
			jobs = append(jobs, run.namespace(t))
			if r := run.results(t)[0]; r.Target != "live" || !r.Lab || !r.Rehearsal {
				t.Errorf("a lab passed for a cloud: %+v", r)
			}
		})
	}
	gives := func(want ...verdict.Verdict) liveCheck {
		return func(t *testing.T, start func() *process) *process {
			run := start().exits(t, 0)
			run.verdicts(t, want...)
			return run
		}
	}
	both := gives(verdict.Reproduced, verdict.NotReproduced)
	live("router", both, "--focus", "router")
	// By now the hub has long finished starting.
	before, err := contents(t.Context(), h.Cluster)
	must(t, err)
	for _, platform := range []string{"aws", "azure", "gcp"} {
		live("autoscaler on "+platform, both, "--focus", "autoscaler", "--hive-platform", platform)
	}
	live("agents", gives(verdict.Reproduced, verdict.Skipped, verdict.NotReproduced), "--focus", "agent")
	live("agent controls", checkAgentControls, "--focus", agentControls)
	live("aws", gives(verdict.NotReproduced), "--focus", lifecycleBug, "--release", "4.22")
	live("worker loop", gives(verdict.NotReproduced), "--focus", workerLoopBug+" report")
	NewWithT(t).Expect(contents(t.Context(), h.Cluster)).To(ConsistOf(before))
	for _, job := range jobs {
		holdsNothingOf(t, h.Cluster, job)
	}
}

func TestRealCRDsOfEveryReleaseAcceptWhatTheSuiteCreates(t *testing.T) {
	t.Parallel()
	crds := contractData(t, "crds")
	h := labUp(t, "--release", "4.22")
	env := topology.Env{Config: h.settings.Clusters(), Name: "contract"}
	env.Config.SSHPublicKey, env.Config.Agent.Inventory = writeFile(t, "key.pub", "ssh-ed25519 AAAA"),
		"" // the example has a static network
	must(t, h.Unrecorded.Create(t.Context(), env.Namespace()))
	for _, folder := range []string{"hive", "autoscaling", "agent"} {
		installCRDs(t, h, filepath.Join(crds, folder, "*.yaml"))
	}
	streams := release.Supported
	if os.Getenv("REPRO_TEST_FULL") == "" {
		streams = []release.Stream{streams[0], streams[len(streams)-1]}
	}
	for _, stream := range streams {
		for _, name := range []string{"hostedclusters.yaml", "nodepools.yaml"} {
			installCRDs(t, h, filepath.Join(crds, "hypershift", stream.String(), name))
		}
		env.Release.Version = release.MustParseVersion(stream.String())
		for _, env.Config.Hive.Platform = range []string{"aws", "azure", "gcp"} {
			for _, reproducer := range clusterBugs() {
				planned, err := reproducer.NewTopology(&env)
				must(t, err)
				plan := planned.Plan()
				for _, object := range slices.Concat(plan.Hub, plan.Guest) {
					err := h.Unrecorded.Create(t.Context(), object, client.DryRunAll)
					if client.IgnoreAlreadyExists(err) != nil {
						t.Errorf("%s on %s: %v", reproducer.Name, stream, err)
					}
				}
			}
		}
	}
}

// installCRDs returns once each schema is in force, which it shows by refusing a misspelt field.
func installCRDs(t *testing.T, h *hub, pattern string) {
	t.Helper()
	files, err := filepath.Glob(pattern)
	NewWithT(t).Expect(files, err).NotTo(BeEmpty())
	for _, file := range files {
		var real apiextensionsv1.CustomResourceDefinition
		must(t, yaml.Unmarshal([]byte(readText(t)(file)), &real))
		real.Spec.Conversion = nil
		// A property of its own tells this schema from the one that it replaces.
		marker := "in" + strings.ReplaceAll(filepath.Base(filepath.Dir(file)), ".", "")
		version := &real.Spec.Versions[slices.IndexFunc(real.Spec.Versions,
			func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Storage })]
		version.Schema.OpenAPIV3Schema.Properties[marker] = apiextensionsv1.JSONSchemaProps{Type: "string"}
		stored := real.DeepCopy()
		eventually(t, "the CRD "+real.Name, func(ctx context.Context) error {
			_, err := controllerutil.CreateOrPatch(ctx, h.Unrecorded, stored,
				func() error { stored.Spec.Versions = real.Spec.Versions; return nil })
			return err
		})
		probe := &unstructured.Unstructured{Object: map[string]any{marker: "", "misspelt": ""}}
		probe.SetGroupVersionKind(schema.GroupVersionKind{
			Group: real.Spec.Group, Version: version.Name, Kind: real.Spec.Names.Kind,
		})
		probe.SetNamespace("contract")
		probe.SetName("probe")
		eventually(t, "the schema of "+file, func(ctx context.Context) error {
			err := h.Unrecorded.Create(ctx, probe.DeepCopy(), client.DryRunAll)
			text := fmt.Sprint(err)
			if !strings.Contains(text, `unknown field "misspelt"`) || strings.Contains(text, marker) {
				return errors.Join(errors.New("not in force"), err)
			}
			return nil
		})
	}
}
