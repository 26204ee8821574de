package acceptance_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	reproducers "github.com/ocp-repro/ocp-repro/framework/suite"
)

// playSuite is the TestMain of the top folder or of e2e, if this process has the name of such a test binary.
func playSuite(m *testing.M) {
	if !slices.Contains([]string{"suite.test", "e2e.test"}, filepath.Base(os.Args[0])) {
		return
	}
	if err := flag.Set("test.run", "^TestReproducers$"); err != nil {
		panic(err)
	}
	reproducers.Main(m)
}

// TestReproducers is what playSuite runs. It skips otherwise.
func TestReproducers(t *testing.T) { reproducers.Run(t) }

var ginkgoTool = sync.OnceValues(func() (string, error) {
	tool, err := exec.Command("go", "tool", "-n", "ginkgo").Output()
	return strings.TrimSpace(string(tool)), err
})

// suite gives the ginkgo command and the top folder's test binary. Only the full tests spend a link on the real one.
var suite = sync.OnceValues(func() (command []string, err error) {
	tool, err := ginkgoTool()
	if err != nil {
		return nil, err
	}
	binary := filepath.Join(shared, "suite.test")
	build := exec.Command("cp", program(), binary)
	if isFull() {
		build = exec.Command("go", "test", "-vet=off", "-ldflags=-s -w", "-c", "-o", binary, checkout)
	}
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, output)
	}
	return []string{tool, binary}, nil
})

// underGinkgo makes the process the ginkgo command.
func (p *process) underGinkgo(t *testing.T, args ...string) *process {
	t.Helper()
	built, err := suite()
	must(t, err)
	split := slices.Index(append(args, "--"), "--")
	p.cmd.Path, p.cmd.Args = built[0],
		slices.Concat([]string{built[0], "--no-color"}, args[:split], built[1:], args[split:])
	return p
}

func ginkgo(t *testing.T, args ...string) *process {
	t.Helper()
	return command(t.TempDir()).underGinkgo(t, args...).start(t)
}
