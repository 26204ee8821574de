package acceptance_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestVersionAndCompletion(t *testing.T) {
	t.Parallel()
	repro(t, "version").exits(t, report.ExitOK, "repro ", runtime.Version(), runtime.GOOS+"/"+runtime.GOARCH)
	for want, words := range map[string][]string{
		"diagnose": {"di"}, autoscalerBug: {"verify", ""}, workerLoopBug: {"run", "--focus", ""},
		"live": {"run", "--target", ""}, "json": {"diagnose", "-o", ""},
	} {
		repro(t, append([]string{"__complete"}, words...)...).exits(t, report.ExitOK, want)
	}
}

func TestTheArchiveWorksWithoutACheckoutOrGo(t *testing.T) {
	needsFull(t)
	dist, platform := t.TempDir(), runtime.GOOS+"/"+runtime.GOARCH
	succeeds(t, checkout, "make", "dist", "DIST="+dist, "PLATFORMS="+platform, "DIST_GO=go build", "VERSION=v1.2.3")
	succeeds(t, dist, "sha256sum", "--check", "SHA256SUMS")
	succeeds(t, dist, "tar", "-xzf", "repro_v1.2.3_"+strings.ReplaceAll(platform, "/", "_")+".tar.gz", "repro",
		"LICENSE")
	if got := succeeds(t, dist, "./repro", "version"); !strings.Contains(got, "v1.2.3") {
		t.Errorf("the version is %s", got)
	}
	var path []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if _, err := os.Stat(filepath.Join(dir, "go")); err != nil {
			path = append(path, dir)
		}
	}
	run := command(t.TempDir(), "run", "--focus", "router")
	run.cmd.Path, run.cmd.Env = filepath.Join(dist, "repro"), append(run.cmd.Env, "PATH="+strings.Join(path, ":"))
	run.start(t).exits(t, report.ExitOK).verdicts(t, verdict.Reproduced, verdict.NotReproduced)
}
