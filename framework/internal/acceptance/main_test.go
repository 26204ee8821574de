// Package acceptance_test runs the program as its users do. The test binary plays the program.
package acceptance_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	_ "github.com/ocp-repro/ocp-repro/e2e"
	"github.com/ocp-repro/ocp-repro/framework/cli"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
)

// shared is a folder that outlives single tests. It holds the link by which the test binary is called repro.
var shared string

// atExit ends what several tests share.
var atExit []func()

func TestMain(m *testing.M) {
	playOperator()
	playIdler()
	// The program starts itself again under other names.
	if !strings.HasSuffix(os.Args[0], ".test") || isolate.Inside() {
		cli.Main()
	}
	playSuite(m)
	if err := prepare(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(shared)
	m.Run()
	for _, end := range atExit {
		end()
	}
}

func prepare() error {
	// Under nohup the runs would inherit an ignored SIGHUP, and could not be aborted with it. A caught one is reset.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if shared, err = os.MkdirTemp("", "repro-acceptance-"); err != nil {
		return err
	}
	if err := os.Setenv("AWS_EC2_METADATA_DISABLED", "true"); err != nil {
		return err
	}
	return os.Symlink(self, program())
}

// program is the path of repro.
func program() string { return filepath.Join(shared, "repro") }

// needsLab keeps a bare go test from provisioning anything.
func needsLab(t testing.TB) {
	t.Helper()
	if os.Getenv("REPRO_TEST_LAB") == "" {
		t.Skip("starts a lab: run make test, or set REPRO_TEST_LAB=1")
	}
}

// needsFull guards the matrices that are too long for every change.
func needsFull(t testing.TB) {
	t.Helper()
	needsLab(t)
	if !isFull() {
		t.Skip("a long matrix: run make test-full")
	}
}

func isFull() bool { return os.Getenv("REPRO_TEST_FULL") != "" }

// needsNamespaces guards the tests that run a real component. Their runs borrow from one lab that is up.
func needsNamespaces(t testing.TB) {
	t.Helper()
	needsLab(t)
	if err := isolation(); errors.Is(err, isolate.ErrForbidden) {
		t.Skip(err)
	}
	commonPool.Do(func() {
		lab := command(shared, "lab", "up", "--bare").in(shared).launch(t)
		stopAtExit(lab)
		lab.awaitOutput(t, "Press Ctrl-C")
	})
}

var (
	isolation  = sync.OnceValue(func() error { return isolate.Check(context.Background()) })
	commonPool sync.Once
	exitLock   sync.Mutex
)

func stopAtExit(p *process) {
	exitLock.Lock()
	defer exitLock.Unlock()
	atExit = append(atExit, p.stop)
}

// contractData returns a path under the folder of upstream's CRDs and recordings.
func contractData(t testing.TB, path ...string) string {
	t.Helper()
	root := os.Getenv("REPRO_CONTRACT_DATA")
	if root == "" {
		t.Skip("needs upstream's data: set REPRO_CONTRACT_DATA")
	}
	return filepath.Join(append([]string{root}, path...)...)
}
