package acceptance_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

// released holds what commit 8b587c8 stored: the files of a live run with --keep against repro lab up, that lab's
// configuration with its paths made relative, the records, and the output of list and diagnose. The input
// partial/pods.yaml is cut short on purpose. Never refresh them.
const released = "testdata/released"

// releasedLater holds what commit 0fbe55c stored: its records, a configuration, the results of a run with that and a
// real HyperShift operator, and the output of list. Never refresh them either.
const releasedLater = "../released-0fbe55c/"

func releasedFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(released, name))
	must(t, err)
	return data
}

// leaves gives each plain value of a YAML or JSON document as PATH=VALUE. With places false, it leaves out the
// positions in lists.
func leaves(t *testing.T, document []byte, places bool) (found []string) {
	t.Helper()
	var walk func(node *yaml.Node, path string)
	walk = func(node *yaml.Node, path string) {
		switch node.Kind {
		case yaml.ScalarNode:
			found = append(found, path+"="+node.Value)
		case yaml.AliasNode:
			walk(node.Alias, path)
		case yaml.MappingNode:
			for pair := range slices.Chunk(node.Content, 2) {
				walk(pair[1], path+"."+pair[0].Value)
			}
		default:
			for i, item := range node.Content {
				if places {
					walk(item, fmt.Sprintf("%s[%d]", path, i))
				} else {
					walk(item, path+"[]")
				}
			}
		}
	}
	var root yaml.Node
	must(t, yaml.Unmarshal(document, &root))
	walk(root.Content[0], "")
	return found
}

func requireAll(t *testing.T, stored, today []string) {
	t.Helper()
	NewWithT(t).Expect(stored).NotTo(BeEmpty())
	lost := slices.DeleteFunc(stored, func(leaf string) bool { return slices.Contains(today, leaf) })
	NewWithT(t).Expect(lost).To(BeEmpty(), "these were lost or changed")
}

func requireWhole(t *testing.T, stored, today []byte) {
	t.Helper()
	requireAll(t, leaves(t, stored, true), leaves(t, today, true))
}

func TestReleasedResultsOpenWhole(t *testing.T) {
	t.Parallel()
	for from, shown := range map[string]string{"": autoscalerBug, releasedLater: "etcd-failure-stays"} {
		run, err := report.Read(filepath.Join(released, from, report.ResultsFile))
		must(t, err)
		again, err := json.Marshal(run)
		must(t, err)
		requireWhole(t, releasedFile(t, from+report.ResultsFile), again)

		page := filepath.Join(t.TempDir(), "page.html")
		folder, err := filepath.Abs(filepath.Join(released, from))
		must(t, err)
		repro(t, "report", folder, "--out", page).exits(t, report.ExitOK, "runs: 1")
		NewWithT(t).Expect(os.ReadFile(page)).To(And(ContainSubstring(shown), ContainSubstring("router-eviction")))
	}
}

func TestAReleasedLedgerIsStillPendingAndSurvivesAnUpdate(t *testing.T) {
	t.Parallel()
	stored, l := releasedFile(t, ledger.FileName), ledger.Ledger{Dir: t.TempDir()}
	path := filepath.Join(l.Dir, ledger.FileName)
	must(t, os.WriteFile(path, stored, 0o600))
	NewWithT(t).Expect(l.Pending()).To(HaveLen(18))
	must(t, l.Add(ledger.Entry{Action: ledger.Create, Object: ledger.Ref{APIVersion: "v1", Kind: "Secret", Name: "n"}}))
	again, err := os.ReadFile(path)
	must(t, err)
	NewWithT(t).Expect(again).NotTo(Equal(stored))
	requireWhole(t, stored, again)
}

func TestReleasedRecordsOpenWhole(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob(released + "*/bugs/*.yaml")
	NewWithT(t).Expect(files, err).To(HaveLen(5 + 30))
	for _, file := range files {
		stored := []byte(readText(t)(file))
		record, err := bug.Parse(stored)
		must(t, err)
		again, err := yaml.Marshal(record)
		must(t, err)
		requireWhole(t, stored, again)
	}
}

func TestAReleasedConfigurationOpensWhole(t *testing.T) {
	t.Parallel()
	dir, stored := t.TempDir(), releasedFile(t, "config.yaml")
	for _, name := range []string{
		"config.yaml", "hub.kubeconfig", "pull-secret.json", "aws-credentials", "azure.json", "gcp.json",
		"inventory.yaml", "repro-lab-hypershift",
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), stored, 0o700))
	}
	set := flag.NewFlagSet("", flag.ContinueOnError)
	flags := config.Bind(set)
	must(t, set.Parse([]string{"--config", filepath.Join(dir, "config.yaml")}))
	loaded, err := flags.Load()
	must(t, err)
	NewWithT(t).Expect(loaded.Target).To(Equal(config.TargetLive))
	must(t, loaded.WriteLive(filepath.Join(dir, "again.yaml")))
	again, err := os.ReadFile(filepath.Join(dir, "again.yaml"))
	must(t, err)
	requireWhole(t, stored, bytes.ReplaceAll(again, []byte(dir+"/"), nil))
}

func TestALaterReleasesConfigurationOpensWhole(t *testing.T) {
	t.Parallel()
	dir, set := t.TempDir(), flag.NewFlagSet("", flag.ContinueOnError)
	save(t, filepath.Join(dir, "config.yaml"), releasedFile(t, releasedLater+"config.yaml"))
	flags := config.Bind(set)
	must(t, set.Parse([]string{"--config", filepath.Join(dir, "config.yaml")}))
	want := config.Defaults(config.TargetLab)
	want.Focus = "etcd-failure-stays|kubeletconfig-edit-stuck|foreign-machineset|router-eviction report"
	want.Release, want.MCE, want.Expect, want.Procs, want.Artifacts = []string{"4.22"}, "2.17", "known", 2, dir+"/out"
	want.Component = map[string]string{"hypershift-operator": dir + "/operator"}
	want.Source = map[string]string{"hypershift-operator": dir + "/operator.src"}
	want.Timeouts.Case, want.Timers.Settle, want.Lab.ComponentStart = 5*time.Minute, 2*time.Second, 2*time.Minute
	NewWithT(t).Expect(flags.Load()).To(Equal(want))
}

// requireFields lets values and the order of lists change, except for the values of the fields that programs go by.
func requireFields(t *testing.T, stored, today []byte, stable ...string) {
	t.Helper()
	fields := func(document []byte) []string {
		found := leaves(t, document, false)
		for i, leaf := range found {
			if path, _, _ := strings.Cut(leaf, "="); !slices.Contains(stable, path) {
				found[i] = path
			}
		}
		return found
	}
	requireAll(t, fields(stored), fields(today))
}

func TestListKeepsItsReleasedFields(t *testing.T) {
	t.Parallel()
	today := repro(t, "list", "-o", "json").exits(t, report.ExitOK).stdout.Contents()
	for _, from := range []string{"", releasedLater} {
		requireFields(t, releasedFile(t, from+"list.json"), today,
			".schemaVersion", ".bugs[].name", ".bugs[].cases[]", ".bugs[].topology", ".bugs[].guard")
	}
}

func TestDiagnoseKeepsItsReleasedFields(t *testing.T) {
	t.Parallel()
	today := command(released, "diagnose", "-o", "json", "evidence.tar.gz").start(t).exits(t, report.ExitUnexpected)
	requireFields(t, releasedFile(t, "diagnose.json"), today.stdout.Contents(),
		".schemaVersion", ".findings[].bug", ".findings[].status", ".findings[].cluster", ".clusters[].at")
	today = command(released, "diagnose", "-o", "json", "partial").start(t).exits(t, report.ExitInconclusive)
	requireFields(t, releasedFile(t, "diagnose-partial.json"), today.stdout.Contents(), ".findings[].status")
}
