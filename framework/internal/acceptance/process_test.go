package acceptance_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/onsi/gomega/gbytes"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// patience bounds the tests' own waits. It is for hangs, not for speed.
const patience = 5 * time.Minute

// process is one run of a program.
type process struct {
	cmd *exec.Cmd
	// artifacts is where a run writes, unless its arguments say otherwise.
	artifacts      string
	stdout, stderr *gbytes.Buffer
	ended          chan struct{}
}

// command prepares repro in an empty folder. Change cmd before start if the test needs to.
func command(dir string, args ...string) *process {
	p := &process{cmd: exec.Command(program(), args...), artifacts: filepath.Join(dir, "artifacts"),
		stdout: gbytes.NewBuffer(), stderr: gbytes.NewBuffer(), ended: make(chan struct{})}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = dir, p.stdout, p.stderr
	p.cmd.Env = append(os.Environ(), "REPRO_ARTIFACTS="+p.artifacts)
	// Runs find the lab that is up in their TMPDIR: the tests' common one, and no other test's, which may end.
	if len(args) > 0 && args[0] == "lab" {
		p.in(ownTemp())
	} else {
		p.in(shared)
	}
	// Most tests run builds that no record places, and are not about the wait for true time.
	if len(args) == 0 || args[0] != "verify" {
		p.cmd.Env = append(p.cmd.Env, "REPRO_QUICK=true")
	}
	return p
}

// in sets the TMPDIR.
func (p *process) in(temp string) *process {
	p.cmd.Env = append(p.cmd.Env, "TMPDIR="+temp)
	return p
}

// ownTemp is a TMPDIR in which no lab is up. A test's own is named after it, which is too long for a socket.
func ownTemp() string {
	dir, err := os.MkdirTemp(shared, "")
	if err != nil {
		panic(err)
	}
	return dir
}

// launch starts the process and leaves ending it to the caller.
func (p *process) launch(t testing.TB) *process {
	t.Helper()
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait()
		close(p.ended)
	}()
	return p
}

// start is launch for a process that ends with its test.
func (p *process) start(t testing.TB) *process {
	t.Helper()
	t.Cleanup(p.launch(t).stop)
	return p
}

func (p *process) stop() {
	_ = p.cmd.Process.Signal(os.Interrupt)
	<-p.ended
}

// start runs repro in the background.
func start(t testing.TB, args ...string) *process {
	t.Helper()
	return command(t.TempDir(), args...).start(t)
}

// repro runs the program to its end.
func repro(t testing.TB, args ...string) *process {
	t.Helper()
	return start(t, args...).wait()
}

func (p *process) wait() *process {
	<-p.ended
	return p
}

func (p *process) output() string { return string(p.stderr.Contents()) + string(p.stdout.Contents()) }

// awaitOutput returns once the process has printed text.
func (p *process) awaitOutput(t testing.TB, text string) {
	t.Helper()
	eventually(t, fmt.Sprintf("the output %q", text), func(context.Context) error {
		select {
		case <-p.ended:
			if !strings.Contains(p.output(), text) {
				return wait.Stop(fmt.Errorf("the process ended after printing:\n%s", p.output()))
			}
		default:
		}
		if !strings.Contains(p.output(), text) {
			return fmt.Errorf("so far:\n%s", p.output())
		}
		return nil
	})
}

// exits waits for the end, and requires the status and each text in the output.
func (p *process) exits(t testing.TB, status int, texts ...string) *process {
	t.Helper()
	if got := p.wait().cmd.ProcessState.ExitCode(); got != status {
		t.Fatalf("%v exited %d, want %d:\n%s", p.cmd.Args[1:], got, status, p.output())
	}
	for _, text := range texts {
		if !strings.Contains(p.output(), text) {
			t.Errorf("%v did not print %q:\n%s", p.cmd.Args[1:], text, p.output())
		}
	}
	return p
}

func (p *process) results(t testing.TB) []verdict.Result {
	t.Helper()
	run, err := report.Read(filepath.Join(p.artifacts, report.ResultsFile))
	if err != nil {
		t.Fatalf("%v:\n%s", err, p.output())
	}
	return run.Results
}

// verdicts requires the results' verdicts, in order.
func (p *process) verdicts(t testing.TB, want ...verdict.Verdict) []verdict.Result {
	t.Helper()
	results := p.wait().results(t)
	var got []verdict.Verdict
	for _, r := range results {
		got = append(got, r.Verdict)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("verdicts %v, want %v:\n%s", got, want, p.output())
	}
	return results
}

// inconclusive requires exit status 3, and the first result to have stopped at the stage for that cause.
func (p *process) inconclusive(t testing.TB, stage verdict.Stage, cause string) {
	t.Helper()
	r := p.exits(t, report.ExitInconclusive).results(t)[0]
	if r.Verdict != verdict.Inconclusive || r.Stage != stage || !strings.Contains(r.Reason, cause) {
		t.Errorf("got %s at stage %q because %q, want inconclusive at %s because of %q", r.Verdict, r.Stage, r.Reason,
			stage, cause)
	}
}

func eventually(t testing.TB, goal string, check func(context.Context) error) {
	t.Helper()
	if err := wait.For(t.Context(), goal, patience, check); err != nil {
		t.Fatal(err)
	}
}

var rehearsals sync.Map

// rehearsal returns the finished default lab run of one bug. It runs once, however many tests ask.
func rehearsal(t testing.TB, bug string) *process {
	t.Helper()
	needsLab(t)
	once, _ := rehearsals.LoadOrStore(bug, sync.OnceValue(func() *process {
		dir := filepath.Join(shared, bug)
		must(t, os.Mkdir(dir, 0o755))
		return command(dir, "run", "--focus", bug).launch(t).wait()
	}))
	return once.(func() *process)()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
