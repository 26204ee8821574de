package checkout

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/ocp-repro/ocp-repro/framework/component"
)

var widgets = &component.Component{
	Name: "widgets", Repository: "example.com/widgets",
	Checkout: component.Checkout{Module: "example.com/widgets", CRDs: []string{"config/*.yaml"}},
}

// concatenate "builds" a program that has the text of every .txt file.
const concatenate = `cat ./*.txt > "$OUT" && chmod +x "$OUT"`

type repository struct {
	*WithT
	git
	ctx      context.Context
	progress *gbytes.Buffer
}

func newRepository(t *testing.T) repository {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", filepath.Join(t.TempDir(), "my cache"))
	r := repository{NewWithT(t), git{dir: filepath.Join(t.TempDir(), "my widgets")}, t.Context(), gbytes.NewBuffer()}
	r.write("config/crd.yaml", "old")
	r.do("init")
	r.do("config", "user.name", "test")
	r.do("config", "user.email", "test@example.com")
	return r
}

func (r repository) do(args ...string) string {
	output, err := r.run(r.ctx, args...)
	r.Expect(err).To(Succeed())
	return output
}

func (r repository) write(name, text string) {
	path := filepath.Join(r.dir, name)
	r.Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	r.Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
}

func (r repository) commit(name, text string) Commit {
	r.write(name, text)
	r.do("add", "--all")
	r.do("commit", "--message", text)
	return Commit{ID: r.do("rev-parse", "HEAD"), Subject: text}
}

// building is a checkout with a way to build it.
type building struct {
	*Checkout
	Recipe
}

func (r repository) open(command string) building {
	c, err := Open(r.ctx, r.dir, r.progress)
	r.Expect(err).To(Succeed())
	return building{c, Recipe{Component: widgets, Command: command}}
}

// built is the text of a revision's program.
func (r repository) built(c building, revision string) string {
	commit, err := c.Resolve(r.ctx, revision)
	r.Expect(err).To(Succeed())
	return r.program(c, commit)
}

func (r repository) program(c building, commit Commit) string {
	r.Expect(c.Build(r.ctx, c.Recipe, commit)).To(Succeed())
	text, err := os.ReadFile(c.Program(c.Recipe, commit))
	r.Expect(err).To(Succeed())
	return string(text)
}

func (r repository) files() map[string]string {
	all := map[string]string{}
	r.Expect(filepath.WalkDir(r.dir, func(path string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(path) // A folder has none.
		all[path] = string(text)
		return err
	})).To(Succeed())
	return all
}

func TestEachRevisionIsBuiltAsItIsAndTheCheckoutIsOnlyRead(t *testing.T) {
	r := newRepository(t)
	r.write(".gitignore", "ignored.txt")
	r.commit("a.txt", "1")
	r.do("tag", "--annotate", "--message", "first", "v1")
	r.commit("b.txt", "2")
	r.commit("c.txt", "3")
	r.write("d.txt", "staged")
	r.do("add", "d.txt")
	r.do("config", "core.splitIndex", "true")
	r.write("a.txt", "edited")
	r.write("e.txt", "new")
	r.write("ignored.txt", "ignored")
	r.Expect(os.Remove(filepath.Join(r.dir, "b.txt"))).To(Succeed())
	before := r.files()
	// As under git rebase --exec.
	t.Setenv("GIT_DIR", filepath.Join(r.dir, ".git"))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(r.dir, ".git", "index"))

	c := r.open(concatenate + ` && echo litter > z.txt && echo spoilt > a.txt && git add --all`)
	r.Expect(r.built(c, "HEAD")).To(Equal("123"))
	r.Expect(r.built(c, "v1")).To(Equal("1"))
	r.Expect(r.built(c, ".")).To(Equal("edited3stagednew"))
	r.Expect(r.built(c, ":/2")).To(Equal("12"))
	r.Expect(r.built(r.open(`git describe > "$OUT"; chmod +x "$OUT"`), "HEAD")).To(HavePrefix("v1-2-g"))
	r.Expect(r.files()).To(Equal(before))
}

func TestBuildsAreCachedByCommitAndCommandWithTheirSource(t *testing.T) {
	r := newRepository(t)
	old, c := r.commit("a.txt", "1"), r.open(concatenate)
	r.commit("config/crd.yaml", "new")
	r.write("b.txt", "2")
	for i, revision := range []string{"HEAD^", "HEAD", ".", ".", "HEAD^"} {
		r.write("_artifacts/run/results.json", strings.Repeat("x", i))
		r.built(c, revision)
	}
	r.built(r.open(concatenate+" # again"), "HEAD")
	subcommand := r.open(concatenate)
	subcommand.Component = &component.Component{Name: "subcommand", PartOf: widgets, Checkout: widgets.Checkout}
	r.Expect(r.built(subcommand, "HEAD")).To(Equal("1"))
	r.Expect(strings.Count(string(r.progress.Contents()), "Building")).To(Equal(4))
	r.Expect(os.ReadFile(c.Program(c.Recipe, old) + ".src/config/crd.yaml")).To(BeEquivalentTo("old"))
}

func TestAFolderOfAShallowLinkedCheckoutBuilds(t *testing.T) {
	r := newRepository(t)
	for _, text := range []string{"1", "2", "3"} {
		r.commit("module/a.txt", text)
	}
	clone := filepath.Join(t.TempDir(), "clone")
	r.do("-c", "protocol.file.allow=always", "clone", "--depth=2", "file://"+r.dir, clone)
	r.dir = clone
	r.do("worktree", "add", clone+"-linked")
	r.dir = clone + "-linked/module"
	r.write("a.txt", "4")
	c := r.open(concatenate)
	r.Expect(r.built(c, "HEAD^") + r.built(c, ".")).To(Equal("24"))
}

func TestARouteStartsOnAnyBranchOrInsideAPullRequest(t *testing.T) {
	r := newRepository(t)
	fork, beside := r.commit("a.txt", "0"), r.commit("a.txt", "1")
	r.do("switch", "--create", "topic", "HEAD^")
	inside, tip := r.commit("b.txt", "inside"), r.commit("b.txt", "tip")
	r.do("switch", "-")
	r.do("merge", "--message", "2", "topic")
	merge, last := Commit{ID: r.do("rev-parse", "HEAD"), Subject: "2"}, r.commit("a.txt", "3")
	c := r.open(concatenate)
	r.Expect(c.Route(r.ctx, fork, last)).To(Equal(Route{Commits: []Commit{fork, beside, merge, last}}))
	r.Expect(c.Route(r.ctx, fork, tip)).To(Equal(Route{Commits: []Commit{fork, inside, tip}}))
	r.Expect(c.Route(r.ctx, beside, tip)).To(Equal(Route{Commits: []Commit{beside, fork, inside, tip}, Turn: 1}))
	r.Expect(c.Route(r.ctx, inside, last)).
		To(Equal(Route{Commits: []Commit{inside, fork, beside, merge, last}, Turn: 1, Merge: 3}))
	r.Expect(c.Route(r.ctx, last, inside)).Error().To(MatchError(ContainSubstring("is not older")))

	r.do("config", "uploadpack.allowFilter", "true")
	clone := func(how string) building {
		cloned := r
		cloned.dir = t.TempDir()
		r.do("-c", "protocol.file.allow=always", "clone", how, "--no-single-branch", "--no-checkout",
			"file://"+r.dir, cloned.dir)
		return cloned.open(concatenate)
	}
	r.Expect(clone("--depth=1").Route(r.ctx, tip, last)).Error().To(MatchError(HaveSuffix(Deepen)))
	r.Expect(clone("--filter=blob:none").CheckFiles(r.ctx, c.Recipe, beside)).To(MatchError(ErrPartial))
}

func TestBadInputNamesItsCause(t *testing.T) {
	r := newRepository(t)
	commit := r.commit("a.txt", "1")
	for command, cause := range map[string]string{
		`seq 100; : "$OUT"; exit 7`: "exit status 7; its output ends:\n81\n", "echo done": "no program to $OUT",
		"true": "single quotes", `touch "$OUT"`: "executable", `mkdir "$OUT"`: "executable",
		`chmod +x a.txt; ln -s "$PWD/a.txt" "$OUT"`:                            "executable file",
		`printf '#!/bin/sh\nexec "%s"' "$PWD/a.txt" > "$OUT"; chmod +x "$OUT"`: "write the program itself",
	} {
		c := r.open(command)
		r.Expect(c.Build(r.ctx, c.Recipe, commit)).To(MatchError(ContainSubstring(cause)), command)
	}
	for _, revision := range []string{"nothing", "--all", "HEAD^", "HEAD:a.txt", "^HEAD", "HEAD..HEAD", ""} {
		r.Expect(r.open("").Resolve(r.ctx, revision)).Error().To(MatchError(ContainSubstring("has no commit")))
	}
	for dir, cause := range map[string]string{
		t.TempDir(): "is not a git checkout", r.dir + "/a.txt": "is not a folder",
	} {
		r.Expect(Open(r.ctx, dir, r.progress)).Error().To(MatchError(ContainSubstring(cause)))
	}
}

func TestACheckoutHoldsTheModuleAtItsTopOrJustBelow(t *testing.T) {
	r := newRepository(t)
	c := r.open("")
	r.Expect(c.Holds(widgets)).To(BeFalse())
	r.write("widgets/go.mod", "module example.com/widgets")
	r.Expect(c.Holds(widgets)).To(BeTrue())
	r.write("go.mod", "module example.com/gadgets")
	r.Expect(c.Holds(widgets)).To(BeFalse())
	r.write("go.mod", "module example.com/widgets")
	r.Expect(c.Holds(widgets)).To(BeTrue())
}

func TestABranchIsItsNewestRef(t *testing.T) {
	r := newRepository(t)
	old, middle, newest := r.commit("a.txt", "1"), r.commit("a.txt", "2"), r.commit("a.txt", "3")
	r.do("switch", "--detach", old.ID)
	aside, c := r.commit("a.txt", "aside"), r.open("")
	tipWith := func(ref string, at Commit) (Ref, error) {
		r.do("update-ref", "refs/"+ref+"/team/b", at.ID)
		return c.Tip(r.ctx, "team/b")
	}
	r.Expect(tipWith("remotes/origin", middle)).To(HaveField("ID", middle.ID))
	r.Expect(c.Resolve(r.ctx, "team/b~1")).To(Equal(old))
	r.Expect(tipWith("remotes/upstream", aside)).Error().To(MatchError(ContainSubstring("as in origin/team/b")))
	r.Expect(c.Tip(r.ctx, "upstream/team/b")).To(Equal(Ref{Name: "team/b", Remote: "upstream", ID: aside.ID}))
	r.Expect(tipWith("remotes/upstream", newest)).To(HaveField("ID", newest.ID))
	r.Expect(tipWith("heads", old)).To(HaveField("ID", newest.ID), "a stale local branch")
	r.Expect(tipWith("heads", aside)).To(HaveField("ID", aside.ID), "the user's own work")
	r.Expect(c.Tip(r.ctx, "b")).Error().To(MatchError(ErrNoBranch))
}

func TestARevertUndoesOnlyItsCommitsAndWritesNothingOfTheUsers(t *testing.T) {
	r := newRepository(t)
	r.commit("a.txt", "a")
	beside := func(text string) {
		for _, file := range []string{"a_test.go", "testdata/a.yaml", "README.md"} {
			r.write(file, text)
		}
	}
	beside("of the fix")
	first, second := r.commit("a.txt", "half"), r.commit("a.txt", "whole")
	beside("since rewritten")
	r.commit("b.txt", "-later")
	r.write("c.txt", "-edited")
	before, c := r.files(), r.open(concatenate)
	tree, err := c.Resolve(r.ctx, WorkingTree)
	r.Expect(err).To(Succeed())
	reverted, err := c.Revert(r.ctx, tree, []string{first.ID[:9], second.ID})
	r.Expect(r.program(c, reverted), err).To(Equal("a-later-edited"))
	r.Expect(reverted.Revision()).To(Equal(WorkingTree))
	r.Expect(c.Revert(r.ctx, tree, []string{first.ID[:9], second.ID})).To(Equal(reverted), "so its build is cached")
	r.Expect(c.Revert(r.ctx, tree, []string{first.ID})).Error().
		To(And(MatchError(ErrConflict), MatchError(HaveSuffix("in a.txt"))))
	r.Expect(r.files()).To(Equal(before))
}
