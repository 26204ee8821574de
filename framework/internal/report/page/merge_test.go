package page

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func merge(t testing.TB, pageDir string, paths ...string) (Merged, matrix) {
	merged, err := Merge(pageDir, paths...)
	must(t, err)
	_, data, _ := bytes.Cut(merged.Page, []byte(`id="data">`))
	var m matrix
	must(t, json.NewDecoder(bytes.NewReader(data)).Decode(&m))
	return merged, m
}

func TestMergeOrdersByTimeAndKeepsTheFullestCopyOfARun(t *testing.T) {
	root := t.TempDir()
	early := night(3, 1)
	turn(&early.Results[0], verdict.Inconclusive)
	store(t, filepath.Join(root, "a/step"), night(9, 1), false)
	store(t, filepath.Join(root, "b-early"), early, true)
	store(t, filepath.Join(root, "c-bare"), night(3, 1), false)
	store(t, filepath.Join(root, "d #1/earlier/1_x"), night(3, 1), true)
	_, m := merge(t, filepath.Join(root, "pages"), root, filepath.Join(root, "c-bare", report.ResultsFile))
	equal(t, []string{m.Runs[0].Folder, m.Runs[len(m.Runs)-1].Folder},
		[]string{"./../d%20%231/earlier/1_x", "./../a/step"})
	equal(t, m.Evidence, []evidence{{"evidence/bug-00/{}_1/report", false}, {"evidence/bug-00/{}_1/report", true}})
	if _, err := Merge(root, root, t.TempDir()); err == nil || !strings.Contains(err.Error(), "holds no results.json") {
		t.Errorf("an empty folder gave %v", err)
	}
}

func TestMergeNamesDamagedResultsAndShowsTheOthers(t *testing.T) {
	root := t.TempDir()
	for i, content := range []string{"", `{"schemaVersion": 1, "resu`, `{"schemaVersion": 9}`, `{"schemaVersion": 1}`} {
		dir := filepath.Join(root, fmt.Sprint(i))
		must(t, os.Mkdir(dir, 0o755))
		must(t, os.WriteFile(filepath.Join(dir, report.ResultsFile), []byte(content), 0o600))
	}
	if _, err := Merge(root, root); err == nil {
		t.Error("a page was made of no run")
	}
	store(t, filepath.Join(root, "whole"), night(1, 1), false)
	merged, m := merge(t, root, root)
	equal(t, []int{merged.Runs, len(merged.Damaged), len(m.News), len(m.Cells)}, []int{1, 4, 4, 5})
	for i, item := range m.News {
		if item.Kind != report.Unreadable ||
			!strings.Contains(item.Text, filepath.Join(root, fmt.Sprint(i), report.ResultsFile)) {
			t.Errorf("file %d is named as %+v", i, item)
		}
	}
}

func TestOnlyAPageIsReplaceable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	must(t, CheckReplaceable(path))
	for content, want := range map[string]bool{
		"": true, page(t): true, `{"schemaVersion": 1}`: false, "<!DOCTYPE html><title>Mine</title>": false,
	} {
		must(t, os.WriteFile(path, []byte(content), 0o600))
		if err := CheckReplaceable(path); (err == nil) != want {
			t.Errorf("%.30q gave %v", content, err)
		}
	}
}

// BenchmarkHistory's peak is the whole process's, so it includes the writing of the runs.
func BenchmarkHistory(b *testing.B) {
	root := b.TempDir()
	for day := range 1400 {
		store(b, filepath.Join(root, fmt.Sprint(day)), heavyNight(day), false)
	}
	var merged Merged
	for b.Loop() {
		var err error
		merged, err = Merge(root, root)
		must(b, err)
	}
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	peak := float64(usage.Maxrss) / (1 << 10)
	if runtime.GOOS == "darwin" {
		peak /= 1 << 10
	}
	b.ReportMetric(float64(merged.Runs), "runs")
	b.ReportMetric(float64(len(merged.Page))/(1<<20), "page-MiB")
	b.ReportMetric(peak, "peak-MiB")
}
