package acceptance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Two commands build the example's operator from a checkout.
const (
	compileExample = `go build -ldflags="-s -w" -o "$OUT" ./operator`
	// buildExample links nothing: see testdata/widgets/operator. It fails with syntaxError where the compiler would.
	buildExample = `gofmt operator/change.go && cp "$LINKED" "$OUT" && cat operator/change.go >>"$OUT"`
	syntaxError  = "expected 'IDENT', found '{'"
)

// exampleModule is a copy of examples/widgets outside the checkout, with the bugs of testdata/widgets added.
type exampleModule struct {
	dir, program string
	// faulty and fixed are NAME=PATH.
	faulty, fixed string
	// upstream is the history that the record of old-colour speaks of.
	upstream *upstreamHistory
}

var builtExample struct {
	sync.Mutex
	tried bool
	*exampleModule
}

func example(t testing.TB) *exampleModule {
	t.Helper()
	needsNamespaces(t)
	builtExample.Lock()
	defer builtExample.Unlock()
	if !builtExample.tried {
		builtExample.tried = true
		builtExample.exampleModule = newExample(t)
	}
	if builtExample.exampleModule == nil {
		t.Fatal("the example did not build: an earlier test says why")
	}
	return builtExample.exampleModule
}

func newExample(t testing.TB) *exampleModule {
	dir, err := os.MkdirTemp(shared, "widgets")
	must(t, err)
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(checkout, "examples/widgets"))))
	must(t, os.CopyFS(dir, os.DirFS("testdata/widgets")))
	replace := func(name, old, with string) {
		path := filepath.Join(dir, name)
		must(t, os.WriteFile(path, []byte(strings.Replace(readText(t)(path), old, with, 1)), 0o644))
	}
	command(dir, "new", "fresh-bare", "--topology", "bare", "--component", "hive").start(t).exits(t, 0, "in main.go")
	replace("reproducers/hive/fresh-bare/bug.yaml", "component: hive", "component: widget-operator")
	replace("suite_test.go", "suite.Main(m)", "playProgram(); suite.Main(m)")
	succeeds(t, dir, "go", "mod", "edit", "-replace", modulePath+"="+checkoutPath(t))
	e := &exampleModule{dir: dir, program: filepath.Join(dir, "bin/widgets"), upstream: newUpstreamHistory(t, dir)}
	succeeds(t, dir, "go", "test", "-vet=off", "-ldflags=-s -w", "-c", "-o", e.suite())
	must(t, os.Link(e.suite(), e.program))
	succeeds(t, dir, "go", "build", "-ldflags=-s -w -X main.fixed=yes", "-o", e.linked(), "./operator")
	e.fixed, e.faulty = "widget-operator="+e.linked(), e.operator(t, "operator", unmended)
	return e
}

// suite is the module's test binary.
func (e *exampleModule) suite() string { return e.program + ".test" }

// linked is the operator with its fixes.
func (e *exampleModule) linked() string { return filepath.Join(e.dir, "bin/fixed") }

// operator makes the program that has this in its change.go, and returns NAME=PATH.
func (e *exampleModule) operator(t testing.TB, name, change string) string {
	program := filepath.Join(e.dir, "bin", name)
	succeeds(t, e.dir, "sh", "-c", `cp "$0" "$1" && printf 'package main\n%s' "$2" >>"$1"`, e.linked(), program, change)
	return "widget-operator=" + program
}

// fixedWith is the operator with one of its kinds of fix.
func (e *exampleModule) fixedWith(t *testing.T, fix string) string {
	return e.operator(t, t.Name()+"-"+fix, fmt.Sprintf("func init() { fixed = %q }", fix))
}

// plays makes a process the example's command line.
func (e *exampleModule) plays(p *process) *process {
	p.cmd.Path, p.cmd.Env = e.program, append(p.cmd.Env, "LINKED="+e.linked())
	return p
}

func (e *exampleModule) start(t testing.TB, args ...string) *process {
	t.Helper()
	return e.plays(command(t.TempDir(), args...)).start(t)
}

// running gives the arguments that run a script in the operator's place.
func (e *exampleModule) running(t *testing.T, script string) []string {
	return []string{
		"run", "--focus", "stale", "--component", "widget-operator=" + executable(t, "#!/bin/sh\n"+script),
		"--source", "widget-operator=" + e.dir,
	}
}
