package acceptance_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestARunOnAFullDiskNamesItAsTheCause(t *testing.T) {
	needsNamespaces(t)
	t.Parallel()
	unshare, err := exec.LookPath("unshare")
	if err != nil {
		t.Skip(err)
	}
	run := traceable(t, "run", "--focus", autoscalerReport)
	disk := filepath.Join(run.cmd.Dir, "disk")
	must(t, os.Mkdir(disk, 0o700))
	// Only this run sees the disk, which is too small for etcd.
	run.cmd.Path, run.cmd.Env = unshare, append(run.cmd.Env, "TMPDIR="+disk)
	run.cmd.Args = append([]string{unshare, "--map-root-user", "--mount", "sh", "-c",
		`mount -t tmpfs -o size=8m tmpfs "$TMPDIR" && exec "$0" "$@"`}, run.cmd.Args...)
	r := run.start(t).exits(t, report.ExitInconclusive).verdicts(t, verdict.Inconclusive)[0]
	NewWithT(t).Expect(r.Reason).To(MatchRegexp(`the disk that holds \S+ is full`))
}
