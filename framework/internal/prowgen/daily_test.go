package main

import (
	"slices"
	"strings"
	"testing"

	ginkgotypes "github.com/onsi/ginkgo/v2/types"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/hive"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// dailyRun is what a committed daily job would do.
type dailyRun struct {
	// variant is a stream, or "main".
	name, variant, mce string
	// images are by component.
	images map[string]imageTag
	bugs   []bug.Record
}

func dailyRuns(in inputs) (runs []dailyRun) {
	for path, content := range committed() {
		c := decode[configuration](content)
		for _, job := range c.Tests {
			if job.Cron != "@daily" {
				continue
			}
			run := dailyRun{
				name: job.As + " in " + path, variant: strings.TrimPrefix(c.Metadata.Variant, "periodics-"),
				mce: job.Steps.Env["REPRO_MCE"], images: map[string]imageTag{},
			}
			for _, each := range component.All() {
				if alias, given := job.Steps.Dependencies[imageVariable(each.Name)]; given {
					run.images[each.Name] = c.BaseImages[alias]
				}
			}
			selects := got(ginkgotypes.ParseLabelFilter(job.Steps.Env["REPRO_LABEL_FILTER"]))
			run.bugs = slices.DeleteFunc(slices.Clone(in.bugs),
				func(r bug.Record) bool { return !runsDaily(r) || !selects(catalogue.Labels(r)) })
			runs = append(runs, run)
		}
	}
	return runs
}

func TestEachDailyJobTakesItsOwnBranchesUnderTheirVersion(t *testing.T) {
	in := got(readInputs(root))
	for _, run := range dailyRuns(in) {
		for name, image := range run.images {
			c := component.Find(name)
			branch := mainBranch(c)
			if run.variant != "main" {
				require(t, image != *in.BranchImages[name][branch.Name] && image.Tag != "latest",
					"%s takes the main branch of %s", run.name, name)
				branch, _ = c.BranchOf(run.variant)
			}
			own := in.BranchImages[name][branch.Name]
			require(t, own != nil && image == *own, "%s takes %v for %s of %s", run.name, image, branch.Name, name)
			require(t, run.mce == branch.Version, "%s files %s %s under %q", run.name, name, branch.Version, run.mce)
		}
	}
}

// The step passes --require-real, so one missing image would end the whole run.
func TestEachDailyJobHasTheImagesOfItsBugs(t *testing.T) {
	for _, run := range dailyRuns(got(readInputs(root))) {
		require(t, len(run.bugs) > 0, "%s runs nothing", run.name)
		for _, record := range run.bugs {
			for _, c := range component.All() {
				_, given := run.images[c.Name]
				needed := c.Name == record.Component || c.Guests == record.Topology
				require(t, !needed || given || c.Image.Tag != "", "%s lacks %s for %s", run.name, c.Name, record.Name)
			}
		}
	}
}

// A payload's component is fetched only for the bugs that need it, so a job depends on what its own bugs need.
func TestOneBrokenBuildHidesNoOtherComponentsBugs(t *testing.T) {
	in := got(readInputs(root))
	for _, run := range dailyRuns(in) {
		require(t, len(run.images) <= 1, "%s ends if one of %v cannot be pulled", run.name, run.images)
		for _, record := range run.bugs {
			require(t, record.Component == run.bugs[0].Component || run.variant == "main",
				"%s has the bugs of both %s and %s", run.name, record.Component, run.bugs[0].Component)
		}
	}
	hasJob := func() bool {
		return slices.ContainsFunc(in.configuration(newestStream()).Tests,
			func(job test) bool { return job.As == "lab-ingress-operator" })
	}
	require(t, hasJob(), "the ingress operator has no job")
	in.bugs = slices.DeleteFunc(in.bugs, func(r bug.Record) bool { return r.Component == "ingress-operator" })
	require(t, !hasJob(), "a component without bugs has a job, which would select nothing")
}

func TestEveryBugRunsOnceADayOnEachBranchWithAnImage(t *testing.T) {
	in := got(readInputs(root))
	runs := dailyRuns(in)
	for _, record := range in.bugs {
		if record.Guard {
			continue
		}
		var variants []string
		for _, run := range runs {
			if slices.ContainsFunc(run.bugs, func(r bug.Record) bool { return r.Name == record.Name }) {
				variants = append(variants, run.variant)
			}
		}
		require(t, len(variants) > 0, "%s runs in no daily job", record.Name)
		require(t, record.Component != hive.Component.Name || len(variants) == 1,
			"%s is Hive's, and runs in %v", record.Name, variants)
		c := component.Find(record.Component)
		if c == nil {
			continue
		}
		inPayload := c.Image.Tag != ""
		require(t, inPayload || slices.Contains(variants, "main"), "%s does not run on main", record.Name)
		for _, stream := range release.Supported {
			branch, _ := c.BranchOf(stream.String())
			want := inPayload || branch.Stream() != "" && in.BranchImages[c.Name][branch.Name] != nil
			require(t, slices.Contains(variants, stream.String()) == want,
				"%s runs in %v, which is wrong for %s", record.Name, variants, stream)
		}
	}
}

// Otherwise a job is red on its first day, or stays green when a bug returns.
func TestTheRecordsSpeakForEachDailyJobsMCE(t *testing.T) {
	for _, run := range dailyRuns(got(readInputs(root))) {
		for _, record := range run.bugs {
			if record.ShipsWith != bug.MCE {
				continue
			}
			fixedHere := run.variant == "main" && record.Fix != nil
			for _, c := range record.Cases {
				expected := record.Expectation(c.Name, release.MustParseVersion(run.mce))
				require(t, expected != verdict.UnknownVersion && (expected != verdict.Affected || !fixedHere),
					"%s %s: on MCE %s the expectation is %s", record.Name, c.Name, run.mce, expected)
			}
		}
	}
}

func TestAnotherMCEForTheHubsLeavesTheDailyJobAlone(t *testing.T) {
	in, stream := got(readInputs(root)), release.Supported[0]
	in.Streams = map[string]products{stream.String(): {MCE: "9.9"}}
	for _, job := range in.configuration(stream).Tests {
		env := job.Steps.Env
		require(t, env["REPRO_MCE"] != "9.9" && (env["MCE_VERSION"] == "" || env["MCE_VERSION"] == "9.9"),
			"%s has %v", job.As, env)
	}
}
