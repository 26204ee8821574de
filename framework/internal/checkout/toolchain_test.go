package checkout

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheCacheGoesByTheToolchainAndNotByTheTerminal(t *testing.T) {
	r, tools := newRepository(t), t.TempDir()
	commit, c := r.commit("a.txt", "1"), r.open(`builder "${FLAVOUR:-plain}" "$PWD" "$OUT"`)
	install := func(name, script string) {
		r.Expect(os.WriteFile(filepath.Join(tools, name), []byte("#!/bin/sh\n"+script), 0o700)).To(Succeed())
	}
	program := func() string {
		c.Toolchain = Toolchain(r.ctx, c.Command)
		return c.Program(c.Recipe, commit)
	}
	install("go", "echo go1.24.1")
	install("builder", "make")
	t.Setenv("PATH", tools)
	for what, change := range map[string]func(){
		"GOFLAGS":               func() { t.Setenv("GOFLAGS", "-tags=fixed") },
		"a Makefile's variable": func() { t.Setenv("GO_BUILD_PACKAGES", "./cmd/other") },
		"a variable it names":   func() { t.Setenv("FLAVOUR", "fixed") },
		"Go":                    func() { install("go", "echo go1.25.0") },
		"a program it names":    func() { install("builder", "make all") },
	} {
		before := program()
		change()
		r.Expect(program()).NotTo(Equal(before), what)
	}
	before := program()
	for _, name := range []string{"PWD", "OLDPWD", "TERM", "SSH_AUTH_SOCK", "TMUX_PANE", "GOPROXY"} {
		t.Setenv(name, "another")
	}
	t.Setenv("PATH", tools+":"+t.TempDir())
	r.Expect(program()).To(Equal(before))
}
