package acceptance_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/components/hive"
	"github.com/ocp-repro/ocp-repro/framework/components/ingress"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/payload/payloadtest"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const dailyNightly = "4.22.0-0.nightly-2026-06-01-000000"

// dailyJob is one that runs in the lab, with a registry on loopback and a folder in the place of GitHub.
type dailyJob struct {
	*prowJob
	registry *payloadtest.Registry
	forge    payloadtest.Forge
}

func newDailyJob(t *testing.T, variant, name string) dailyJob {
	needsNamespaces(t)
	job := newProwJob(t, variant, name)
	d := dailyJob{job, payloadtest.Serve(t), payloadtest.Forge(filepath.Join(job.root, "forge"))}
	theirCache := strings.TrimPrefix(job.env["XDG_CACHE_HOME"], job.root) + "/ocp-repro/kubernetes"
	must(t, os.MkdirAll(job.root+theirCache, 0o755))
	job.copy(theirCache, newestServers(t))
	maps.Copy(job.env, d.forge.Env())
	job.parameters["REPRO_PULL_SECRET"] = job.write("pull-secret", `{"auths": {"lab.invalid": {"auth": "YTpi"}}}`)
	job.images["release:latest"] = d.registry.Push("release:latest", payloadtest.References(dailyNightly, nil))
	return d
}

// publish makes an image of a program, and a commit of its checkout.
func (d dailyJob) publish(repository, checkout, path, program string, entries ...string) string {
	return d.registry.PushBuild("pipeline:latest", d.forge.Commit(d.t, repository, checkout, entries...),
		payloadtest.File{Name: path, Content: readText(d.t)(program)})
}

// The example's program is the suite here, so the script can know neither the component nor the bug.
func TestTheDailyJobIsRedWhenABugReturnsOrABuildIsMissing(t *testing.T) {
	t.Parallel()
	job, e := newDailyJob(t, "4.22", "lab-ingress-operator"), example(t)
	job.copy("bin/repro", e.program)
	job.parameters[onDemand+"LABEL_FILTER"] = "component:widget-operator"
	job.parameters[onDemand+"FOCUS"] = "stale-colour"
	with := func(image string) *process {
		job.env["IMAGE_OF_WIDGET_OPERATOR"] = image
		return job.step("ocp-repro-lab")
	}
	build := func(program string, entries ...string) string {
		return job.publish("example.com/widgets", e.dir, "manager", filepath.Join(e.dir, "bin", program), entries...)
	}
	job.step("ocp-repro-lab").exits(t, report.ExitUsage, "widget-operator has no build")
	with(job.registry.Host()+"/pipeline:pruned").exits(t, report.ExitUsage, "pipeline:pruned")
	with(build("fixed", "go.mod")).exits(t, report.ExitUsage, "it has no config/crd.yaml")
	with(build("fixed", "config")).exits(t, report.ExitOK).verdicts(t, verdict.NotReproduced)
	with(build("operator", "config")).exits(t, report.ExitUnexpected).verdicts(t, verdict.Reproduced)
}

func TestRealBuildsTurnTheDailyJobGreenAndRed(t *testing.T) {
	hive, record := hive.Component, catalogue.Find("foreign-machineset-deleted")
	_, builds, _ := strings.Cut(upstream(t, hive.Name, hive.Name+"-"+record.Fix.Commit[:9]), "=")
	job := newDailyJob(t, "main", "lab-hive")
	job.parameters[onDemand+"FOCUS"] = record.Name
	with := func(program string) *process {
		job.images["daily-hive"] = job.publish(hive.Repository, program+".src", hive.Image.Path, program, "go.mod",
			"config")
		return job.step("ocp-repro-lab")
	}
	fixed := with(builds+"-after").exits(t, report.ExitOK).verdicts(t, verdict.NotReproduced)[0]
	NewWithT(t).Expect(fixed.Expectation).To(Equal(verdict.Fixed))
	with(builds+"-before").exits(t, report.ExitUnexpected).verdicts(t, verdict.Reproduced)
}

func TestHivesDailyJobNeedsTheCommitOfItsImage(t *testing.T) {
	t.Parallel()
	job := newDailyJob(t, "main", "lab-hive")
	job.images["daily-hive"] = job.registry.Push("hive:latest",
		payloadtest.Layer{{Name: hive.Component.Image.Path, Content: "#!/bin/sh"}})
	job.parameters[onDemand+"FOCUS"] = "foreign-machineset"
	job.step("ocp-repro-lab").exits(t, report.ExitUsage, "the CRDs of hive", "names no commit")
}

// ingressCheckout has what the small operator needs.
func ingressCheckout(t *testing.T) string {
	const definition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: %[1]s.%[2]s}, spec: {group: %[2]s, scope: Namespaced, names: {plural: %[1]s, kind: %[3]s},
  versions: [{name: v1, served: true, storage: true, subresources: {status: {}},
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`
	dir := t.TempDir()
	must(t, os.CopyFS(dir, fstest.MapFS{
		"manifests/00-custom-resource-definition.yaml": {
			Data: fmt.Appendf(nil, definition, "ingresscontrollers", "operator.openshift.io", "IngressController"),
		},
		"manifests/00-custom-resource-definition-internal.yaml": {
			Data: fmt.Appendf(nil, definition, "dnsrecords", "ingress.operator.openshift.io", "DNSRecord"),
		},
	}))
	return dir
}

func TestTheDailyJobRunsThePayloadsComponentsUnderTheirCRDs(t *testing.T) {
	t.Parallel()
	job, ingress := newDailyJob(t, "4.22", "lab-ingress-operator"), ingress.Component
	link, notes := filepath.Join(job.root, "bin", operatorName), filepath.Join(job.root, "tmp/notes.json")
	must(t, os.Symlink("repro", link))
	operator := smallOperator{fmt.Sprintf("#!/bin/sh\nexec %s %s %s \"$@\"\n", link, job.registry.Host(), notes), notes}
	job.images["release:latest"] = job.registry.Push("release:latest", payloadtest.References(dailyNightly,
		map[string]string{
			ingress.Image.Tag: job.publish(
				ingress.Repository, ingressCheckout(t), ingress.Image.Path, executable(t, operator.script), "."),
		}))

	job.parameters[onDemand+"FOCUS"] = "foreign-machineset"
	job.step("ocp-repro-lab").exits(t, report.ExitUsage, "component:ingress-operator matches no case")

	// The guard would be a rehearsal.
	job.parameters[onDemand+"LABEL_FILTER"] = "!component:hive"
	job.parameters[onDemand+"FOCUS"], job.parameters[onDemand+"EXPECT"] = routerReport+"|aws-lifecycle", "fixed"
	job.env["AWS_SECRET_ACCESS_KEY"], job.env["REPRO_BASE_DOMAIN"] = "confidential", "confidential"
	run := job.step("ocp-repro-lab")
	operator.ranContainedAndIsRecorded(
		t,
		run,
		dailyNightly,
		job.images["release:latest"],
		job.registry.Host()+"/pipeline",
	)
	NewWithT(t).Expect(componentOf(run.results(t)[0], ingress.Name).CheckoutDigest).NotTo(BeEmpty())
}
