package acceptance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The contents of operator/change.go that decide whether the example operator has its bugs.
const (
	mended   = `func init() { fixed = "yes" }`
	halfDone = `func init() { _ = "yes" }`
	unmended = "// It has the bug."
)

// upstreamHistory is the repository of a project that ships the example operator, and has the bug old-colour:
//
//	release-4.18  left main before the bug came
//	release-4.19  has no backport
//	release-4.20  has a backport
//	release-4.21  has an incomplete one
//	release-4.22  does not build
//	main          has the fix, which is a merge
//	unrecorded    has a backport that the record lacks
//	reworked      has the fix, and has since changed the same line
type upstreamHistory struct {
	repository
	commits map[string]string
	record  string
	// clone is a fresh one for all tests that change nothing, and cache has its builds.
	clone, cache string
}

type repository struct{ dir string }

func (r repository) git(t testing.TB, args ...string) string {
	t.Helper()
	identity := []string{"git", "-c", "user.name=test", "-c", "user.email=test@example.com"}
	return strings.TrimSpace(succeeds(t, r.dir, append(identity, args...)...))
}

func (r repository) change(t testing.TB, text string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(r.dir, "operator/change.go"), []byte("package main\n\n"+text+"\n"), 0o644))
}

func (r repository) commit(t testing.TB, message string) string {
	t.Helper()
	r.git(t, "add", "--all")
	r.git(t, "commit", "--allow-empty", "--message", message)
	return r.git(t, "rev-parse", "HEAD")
}

func (r repository) cloned(t testing.TB, to string, flags ...string) repository {
	t.Helper()
	r.git(t, append(append([]string{"clone", "--quiet"}, flags...), "file://"+r.dir, to)...)
	return repository{to}
}

// newUpstreamHistory also adds old-colour to the module: the spec of stale-colour, under a record of these commits.
func newUpstreamHistory(t testing.TB, module string) *upstreamHistory {
	top, err := os.MkdirTemp(shared, "upstream")
	must(t, err)
	h := &upstreamHistory{repository: repository{filepath.Join(top, "origin")}, commits: map[string]string{}}
	must(t, os.Mkdir(h.dir, 0o755))
	succeeds(t, module, "cp", "-r", "go.mod", "go.sum", "config", "operator", h.dir)
	h.git(t, "init", "--initial-branch=main")
	h.git(t, "config", "uploadpack.allowFilter", "true")
	for _, c := range []struct{ name, branch, from, text string }{
		{"first", "main", "", mended},
		{"introduced", "main", "first", unmended},
		{"release-4.18", "release-4.18", "first", mended},
		{"release-4.19", "release-4.19", "introduced", unmended},
		{"backport", "release-4.20", "introduced", mended},
		{"release-4.20", "release-4.20", "backport", mended},
		{"release-4.21", "release-4.21", "introduced", halfDone},
		{"release-4.22", "release-4.22", "introduced", "func {"},
		{"unrecorded", "unrecorded", "introduced", mended},
		{"pull", "pull", "introduced", mended},
	} {
		if c.from != "" {
			h.git(t, "switch", "--force-create", c.branch, h.commits[c.from])
		}
		h.change(t, c.text)
		h.commits[c.name] = h.commit(t, c.name)
	}
	h.git(t, "switch", "main")
	h.git(t, "merge", "--no-ff", "--message", "fix", "pull")
	h.commits["fix"], h.commits["main"] = h.git(t, "rev-parse", "HEAD"), h.commit(t, "main")
	h.git(t, "switch", "--create", "reworked")
	h.change(t, `func init() { fixed = "anew" }`)
	h.commit(t, "reworked")
	h.git(t, "switch", "main")
	h.clone, h.cache = h.cloned(t, filepath.Join(top, "clone")).dir, ownCache(t, filepath.Join(top, "cache"))

	h.record = fmt.Sprintf(`# What is known.
name: old-colour
title: A Widget's status keeps its first colour
trackers: [WID-1]
topology: bare
component: widget-operator
introduced: %s
fix: {commit: %s} # a merge
backports:
  - {branch: release-4.20, commit: %s, tracker: WID-20}
  - {branch: release-4.21, commit: %s, tracker: WID-21}
reported: "4.21"
decides: report
cases:
  - name: report
    needs: lab
    fixed:
      # By reading.
      - {version: "4.21", source: it has the backport}
`, h.commits["introduced"], h.commits["fix"], h.commits["backport"], h.commits["release-4.21"])
	bug := filepath.Join(module, "reproducers/widget-operator/old-colour")
	must(t, os.CopyFS(bug, os.DirFS(filepath.Join(module, "reproducers/widget-operator/stale-colour"))))
	must(t, os.WriteFile(filepath.Join(bug, "bug.yaml"), []byte(h.record), 0o644))
	return h
}

// onRepo prepares a command on a checkout, with the build command in a configuration file.
func (e *exampleModule) onRepo(t testing.TB, repo string, args ...string) *process {
	t.Helper()
	p, build := e.plays(command(t.TempDir(), append(args, "--repo", repo)...)), buildExample
	if _, measures := t.(*testing.B); measures {
		build = compileExample
	} else if !isFull() { // Otherwise each branch has servers of its own Kubernetes.
		p.cmd.Env = append(p.cmd.Env, "REPRO_KUBE_BINARIES="+newestServers(t))
	}
	file := filepath.Join(p.cmd.Dir, "builds.yaml")
	must(t, os.WriteFile(file, fmt.Appendf(nil, "build:\n  widget-operator: %q\n", build), 0o600))
	p.cmd.Env = append(p.cmd.Env, "XDG_CACHE_HOME="+e.upstream.cache, "REPRO_CONFIG="+file, "REPRO_BUILD=",
		"PULL_BASE_SHA=", "REPRO_QUICK=")
	return p
}
