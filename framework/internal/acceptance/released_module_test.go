package acceptance_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// The folder module has the example of 0fbe55c, the listings of its docs and the names in their prose. Never refresh
// it: a change that breaks it needs a step in CHANGELOG.md, and that step here.
func TestAReleasedModuleCompilesAfterTheChangelogsSteps(t *testing.T) {
	t.Parallel()
	g, dir := NewWithT(t), t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(released, releasedLater, "module"))))
	requireTheCheckout(t, dir, "example.com/widgets")
	// This compiles each package and its tests, and links nothing.
	compile := func(pattern string) *exec.Cmd {
		cmd := exec.Command("go", "list", "-export", "-test", pattern)
		cmd.Dir = dir
		return cmd
	}
	out, _ := compile("./reproducers/pooltaintlost").CombinedOutput()
	g.Expect(string(out)).To(ContainSubstring("undefined: hive.Installed"))

	step := strings.NewReplacer(
		`framework/hive"`, `framework/components/hive"`,
		`framework/hypershift"`, `framework/components/hypershift"`,
		`framework/hypershift/agent"`, `framework/components/agent"`)
	for _, name := range []string{"reproducers/pooltaintlost/spec.go", "prose/bare.go"} {
		file := filepath.Join(dir, name)
		save(t, file, []byte(step.Replace(readText(t)(file))))
	}
	out, err := compile("./...").CombinedOutput()
	g.Expect(err).To(Succeed(), string(out))
}
