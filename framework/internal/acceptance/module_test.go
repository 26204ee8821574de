package acceptance_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestGoListsTheModulesAndShowsTheDocs(t *testing.T) {
	t.Parallel()
	const module = "github.com/ocp-repro/ocp-repro"
	root, err := filepath.Abs(checkout)
	must(t, err)
	// Another module has our requirements, and must repeat our exclude lines: Go does not pass those on.
	other := t.TempDir()
	succeeds(t, root, "cp", "go.mod", "go.sum", other)
	succeeds(t, other, "go", "mod", "edit", "-module=example.com/bugs",
		"-require="+module+"@v0.0.0", "-replace="+module+"="+root)
	for _, dir := range []string{root, other} {
		for want, args := range map[string][]string{
			"github.com/openshift/hive/apis v": {"list", "-m", "all"},
			"package spec":                     {"doc", module + "/framework/spec"},
		} {
			var problems strings.Builder
			cmd := exec.Command("go", args...)
			cmd.Dir, cmd.Stderr, cmd.Env = dir, &problems, append(os.Environ(), "GOWORK=off")
			out, err := cmd.Output()
			NewWithT(t).Expect(problems.String()).To(MatchRegexp(`^(go: downloading .*\n)*$`), "go %s", args)
			NewWithT(t).Expect(out, err).To(ContainSubstring(want))
		}
	}
}
