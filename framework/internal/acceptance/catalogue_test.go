package acceptance_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/cli"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

func TestTheCatalogueIsCurrent(t *testing.T) {
	g, page := NewWithT(t), readText(t)(filepath.Join(checkout, "docs/catalogue.md"))
	g.Expect(page == cli.Catalogue()).To(BeTrue(), "docs/catalogue.md is stale: run make generate")
	g.Expect(page).To(ContainSubstring("| OCPBUGS-85778, [2ce76f6aa](https://github.com/openshift/hypershift/commit/" +
		"2ce76f6aa109db03e93362900be3e96881e1338c) | **has it** | **has it** | fixed<br>OCPBUGS-90085 |"))
	g.Expect(page).To(ContainSubstring("| fixed (inferred) | fixed (inferred) |"))
}

func TestEachBugsFolderIsItsComponentAndItsName(t *testing.T) {
	var registered []string
	for _, r := range catalogue.All() {
		want := cmp.Or(r.Component, "guards") + "/" + r.Name
		if r.Folder != want {
			t.Errorf("move reproducers/%s to reproducers/%s", r.Folder, want)
		}
		registered = append(registered, filepath.Join(checkout, "reproducers", want, "bug.yaml"))
	}
	NewWithT(t).Expect(filepath.Glob(filepath.Join(checkout, "reproducers/*/*/bug.yaml"))).
		To(ConsistOf(registered), "%s must import each folder", registryFile)
}

func TestEachRecordCountsVersionsAsItsComponentDoes(t *testing.T) {
	for _, r := range catalogue.All() {
		if c := component.Find(r.Component); c != nil && c.ShipsWithMCE != (r.ShipsWith == bug.MCE) {
			t.Errorf("%s has shipsWith: %s, and %s declares otherwise", r.Name, r.ShipsWith, c.Name)
		}
	}
}

func TestEveryBugWithAFixHasRunOnEachBranch(t *testing.T) {
	for _, r := range catalogue.All() {
		if r.Fix == nil {
			continue
		}
		for _, branch := range component.Find(r.Component).Branches {
			expectation, measured := r.Case(r.Decides).Knows(release.MustParseVersion(branch.Version))
			if !measured && expectation != verdict.Unaffected {
				t.Errorf("%s has not run on %s: use repro run --branches all --record", r.Name, branch.Name)
			}
		}
	}
}

func TestListFiltersByComponentAndRelease(t *testing.T) {
	t.Parallel()
	for filter, want := range map[string][]string{
		"ingress-operator 4.18":   {"conditions-metric-missing", "load-balancer-status-panic", "router-eviction"},
		"ingress-operator 4.21.3": {"router-eviction"},
		"machine-config 4.21":     {"autoscaler-scale-down"},
		"machine-config 4.20.13":  nil,
		"agent-provider 4.20": {
			"agent-shared-namespace", "backup-misses-machines", "failed-create-strands-cluster",
			"failed-patch-keeps-cluster", "host-keeps-old-ignition",
		},
	} {
		faulty, version, _ := strings.Cut(filter, " ")
		listed := repro(t, "list", "--component", faulty, "--release", version, "-o", "json").exits(t, report.ExitOK)
		var list struct{ Bugs []struct{ Name string } }
		must(t, json.Unmarshal(listed.stdout.Contents(), &list))
		var names []string
		for _, b := range list.Bugs {
			names = append(names, b.Name)
		}
		NewWithT(t).Expect(names).To(Equal(want), filter)
	}
	repro(t, "list", "--component", "hiv").exits(t, report.ExitUsage, "unknown component")
	repro(t, "list", "--release", "soon").exits(t, report.ExitUsage, "--release")
}

func TestTheFocusTakesAWholeTrackerKey(t *testing.T) {
	for focus, want := range map[string][]string{
		"HIVE-2199": {"foreign-machineset-deleted"}, "HIVE-219": nil, "OCPBUGS-90085": {"kubeletconfig-edit-stuck"},
		"hive-3068|MGMT-22340": {"autoscaler-scale-down", "host-keeps-old-ignition"},
		// The docs show these, so no later bug's name may have them in it.
		"autoscaler": {"autoscaler-scale-down"}, "router": {"router-eviction"}, "agent": {"agent-shared-namespace"},
	} {
		records, _ := catalogue.Focused(config.Run{Focus: focus}, nil)
		var names []string
		for _, record := range records {
			names = append(names, record.Name)
		}
		NewWithT(t).Expect(names).To(Equal(want), focus)
	}
}

// pairOf gives the entries of the user's folder from before and after a bug's fix, or nothing for a guard.
func pairOf(r *catalogue.Reproducer) []string {
	if r.Fix != nil {
		stem := r.Component + "-" + r.Fix.Commit[:9]
		return []string{stem + "-before", stem + "-after"}
	}
	return map[string][]string{
		"autoscaler-scale-down":  {"mco-4.21-before", "mco-4.21-fixed"},
		"router-eviction":        {"ingress-operator-4.20", "ingress-operator-4.20-control"},
		"agent-shared-namespace": {"agent-provider-2.13", "agent-provider-2.15"},
	}[r.Name]
}

// deciding is the focus of the case that shows whether a bug is fixed.
func deciding(r *catalogue.Reproducer) string { return "^" + verdict.SpecName(r.Name, r.Decides) + "$" }

func TestRealBuildsShowEachBugAndItsFix(t *testing.T) {
	folder := buildsFolder(t)
	var lacking []string
	for side, want := range []verdict.Verdict{verdict.Reproduced, verdict.NotReproduced} {
		name, began, ran := []string{"before", "after"}[side], time.Now(), 0
		t.Run(name, func(t *testing.T) {
			for _, r := range catalogue.All() {
				if pairOf(r) == nil {
					continue
				}
				entry := pairOf(r)[side]
				if !paths.Exists(filepath.Join(folder, entry)) {
					lacking = append(lacking, entry+", for "+r.Name)
					continue
				}
				ran++
				t.Run(r.Name, func(t *testing.T) {
					t.Parallel()
					repro(t, "run", "--focus", deciding(r), "--component", upstream(t, r.Component, entry)).
						verdicts(t, want)
				})
			}
		})
		if t.Logf("%s: %d bugs in %s", name, ran, time.Since(began).Round(time.Second)); ran == 0 {
			t.Errorf("%s has no build from %s a fix", folder, name)
		}
	}
	if slices.Sort(lacking); lacking != nil {
		t.Logf("%s lacks these builds:\n%s", folder, strings.Join(lacking, "\n"))
	}
}

func buildsFolder(t testing.TB) string {
	t.Helper()
	folder := os.Getenv("REPRO_TEST_BUILDS")
	if folder == "" {
		t.Skip("needs upstream's builds: run make test-real BUILDS=DIR")
	}
	return folder
}
