package acceptance_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// upstream returns NAME=PATH for an entry of the user's folder of builds.
func upstream(t testing.TB, component, entry string) string {
	t.Helper()
	path := filepath.Join(buildsFolder(t), entry)
	if !paths.Exists(path) {
		t.Skip("the folder of builds lacks", entry)
	}
	return component + "=" + path
}

func TestRealBuildsGiveTheKnownVerdicts(t *testing.T) {
	const yes, no = verdict.Reproduced, verdict.NotReproduced
	autoscaler := upstream(t, "cluster-autoscaler", "cluster-autoscaler-4.21")
	for _, row := range []struct {
		component, build, focus string
		also                    []string
		want                    []verdict.Verdict
	}{
		{
			"machine-config", "mco-4.21-before", "autoscaler-scale-down report", []string{"--component", autoscaler},
			[]verdict.Verdict{yes},
		},
		{
			"machine-config", "mco-4.21-fixed", "autoscaler-scale-down report", []string{"--component", autoscaler},
			[]verdict.Verdict{no},
		},
		{
			"machine-config", "mco-4.20", "autoscaler-scale-down report", []string{"--component", autoscaler},
			[]verdict.Verdict{no},
		},
		{
			"ingress-operator", "ingress-operator-4.20", "router-eviction (report|workaround)", nil,
			[]verdict.Verdict{yes, no},
		},
		{"ingress-operator", "ingress-operator-4.20-control", "router-eviction report", nil, []verdict.Verdict{no}},
		{
			"agent-provider", "agent-provider-2.13", "agent-shared-namespace (report|workaround)", nil,
			[]verdict.Verdict{yes, no},
		},
		{
			"agent-provider", "agent-provider-2.13", "agent-shared-namespace machine-deleted", nil,
			[]verdict.Verdict{yes},
		},
		{"agent-provider", "agent-provider-main", "agent-shared-namespace machine-deleted", nil, []verdict.Verdict{no}},
		{"agent-provider", "agent-provider-2.15", "agent-shared-namespace machine-deleted", nil, []verdict.Verdict{no}},
	} {
		t.Run(row.focus+" with "+row.build, func(t *testing.T) {
			t.Parallel()
			args, began := []string{"run", "--focus", row.focus, "--component", upstream(t, row.component, row.build)},
				time.Now()
			// No record lists a bare build as affected.
			status := map[verdict.Verdict]int{yes: report.ExitUnexpected, no: report.ExitOK}[row.want[0]]
			for _, r := range repro(t, append(args, row.also...)...).exits(t, status).verdicts(t, row.want...) {
				t.Logf("%s: %s in %.0fs: %s", r.Name(), r.Verdict, r.Seconds, r.Actual)
				if r.Rehearsal || !strings.HasSuffix(componentOf(r, row.component).Source, row.build) {
					t.Errorf("%s did not run %s: %+v", r.Name(), row.build, r.Components)
				}
				if row.also != nil && componentOf(r, "cluster-autoscaler").Digest == "" {
					t.Errorf("%s did not run the real autoscaler: %+v", r.Name(), r.Components)
				}
			}
			t.Logf("the whole run took %.0fs", time.Since(began).Seconds())
		})
	}
}

func TestRealBuildsVerifyTheKnownFixes(t *testing.T) {
	for _, pair := range []struct {
		bug, component, before, after string
		also                          []string
	}{
		{
			"autoscaler-scale-down", "machine-config", "mco-4.21-before", "mco-4.21-fixed",
			[]string{"--component", upstream(t, "cluster-autoscaler", "cluster-autoscaler-4.21")},
		},
		{"router-eviction", "ingress-operator", "ingress-operator-4.20", "ingress-operator-4.20-control", nil},
		{"agent-shared-namespace", "agent-provider", "agent-provider-2.13", "agent-provider-2.15", nil},
	} {
		t.Run(pair.bug, func(t *testing.T) {
			t.Parallel()
			args := []string{"verify", pair.bug, "--before", upstream(t, pair.component,
				pair.before), "--after", upstream(t, pair.component, pair.after)}
			began := time.Now()
			verification := repro(t, append(args, pair.also...)...).exits(t, report.ExitOK, "\nverified: ")
			t.Logf("verified in %s", time.Since(began).Round(time.Second))
			nothingElseVerifies(t, pair.bug, verification)
		})
	}
}

// Each record with a fix names its two builds.
func TestRealBuildsVerifyEachRecordsFix(t *testing.T) {
	for _, r := range catalogue.All() {
		if r.Fix == nil {
			continue
		}
		t.Run(r.Name, func(t *testing.T) {
			pair, began := pairOf(r), time.Now()
			repro(t, "verify", r.Name,
				"--before", upstream(t, r.Component, pair[0]), "--after", upstream(t, r.Component, pair[1])).
				exits(t, report.ExitOK, "\nverified: ")
			t.Logf("verified in %s", time.Since(began).Round(time.Second))
		})
	}
}

func TestRealBuildsRefuseADelay(t *testing.T) {
	t.Parallel()
	repro(t, "verify", "router-eviction", "--before", upstream(t, "ingress-operator", "ingress-operator-4.20"),
		"--after", upstream(t, "ingress-operator", "ingress-operator-4.20-slow")).
		exits(t, report.ExitUnexpected, "after: still shows the bug in 1 of 4 runs")
}

// nothingElseVerifies rearranges the results of a verification that succeeded.
func nothingElseVerifies(t *testing.T, bug string, verification *process) {
	t.Helper()
	before, after := filepath.Join(verification.artifacts, "before"), filepath.Join(verification.artifacts, "after")
	repro(t, "verify", bug, "--before", before, "--after", after, "--repeat", "1").
		exits(t, report.ExitOK, "\nverified: ")
	repro(t, "verify", bug, "--before", after, "--after", before).
		exits(t, report.ExitUnexpected, "before: did not show the bug", "after: still shows the bug")
	repro(t, "verify", bug, "--before", before, "--after", before).exits(t, report.ExitUnexpected, "the same build")

	rehearsed := rehearsal(t, bug)
	for side, pair := range map[string][2]string{
		"before": {rehearsed.artifacts, after}, "after": {before, rehearsed.artifacts},
	} {
		// A case that needs the real component is skipped in a rehearsal, which proves as little.
		refusal := repro(t, "verify", bug, "--before", pair[0], "--after", pair[1]).wait()
		text := refusal.output()
		if refusal.cmd.ProcessState.Success() ||
			!strings.Contains(text, side+": is a rehearsal") && !strings.Contains(text, side+": run 1 was skipped") {
			t.Errorf("a rehearsal %s was not refused as one:\n%s", side, text)
		}
	}
}

func componentOf(r verdict.Result, name string) verdict.Component {
	if i := slices.IndexFunc(r.Components, func(c verdict.Component) bool { return c.Name == name }); i >= 0 {
		return r.Components[i]
	}
	return verdict.Component{}
}
