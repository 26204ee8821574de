package acceptance_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const modulePath = "github.com/ocp-repro/ocp-repro"

// requireTheCheckout makes dir another module. That has our requirements, and must repeat our exclude lines: Go does
// not pass those on.
func requireTheCheckout(t *testing.T, dir, name string) {
	succeeds(t, checkout, "cp", "go.mod", "go.sum", dir)
	succeeds(t, dir, "go", "mod", "edit", "-module="+name,
		"-require="+modulePath+"@v0.0.0", "-replace="+modulePath+"="+checkoutPath(t))
}

func TestGoListsTheModulesAndShowsTheDocs(t *testing.T) {
	t.Parallel()
	other := t.TempDir()
	requireTheCheckout(t, other, "example.com/bugs")
	for _, dir := range []string{checkout, other} {
		for want, args := range map[string][]string{
			"github.com/openshift/hive/apis v": {"list", "-m", "all"},
			"package spec":                     {"doc", modulePath + "/framework/spec"},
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
