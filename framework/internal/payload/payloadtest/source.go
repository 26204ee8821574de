package payloadtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/ocp-repro/ocp-repro/framework/internal/payload"
)

// Forge is a folder of repositories that takes the place of every https host.
type Forge string

// Env makes git read from the forge, and from nowhere else.
func (f Forge) Env() map[string]string {
	return map[string]string{
		"GIT_ALLOW_PROTOCOL": "file", "GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_COUNT": "1",
		"GIT_CONFIG_KEY_0": "url.file://" + string(f) + "/.insteadOf", "GIT_CONFIG_VALUE_0": "https://",
	}
}

// Commit adds some entries of a folder to a repository such as github.com/openshift/hive, and returns the commit.
func (f Forge) Commit(t testing.TB, repository, dir string, entries ...string) string {
	t.Helper()
	records := filepath.Join(string(f), repository)
	if err := os.MkdirAll(records, 0o750); err != nil {
		t.Fatal(err)
	}
	var output []byte
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"config", "--unset", "core.worktree"}, // Another user may be unable to enter it.
		{"config", "uploadpack.allowFilter", "true"},
		append([]string{"add", "--force"}, entries...),
		{"-c", "user.name=test", "-c", "user.email=test@lab.invalid", "commit", "--allow-empty", "--message=test"},
		{"rev-parse", "HEAD"},
	} {
		git := exec.Command("git", append([]string{"-c", "safe.directory=*"}, args...)...)
		git.Dir, git.Env = dir, []string{"GIT_DIR=" + records, "GIT_WORK_TREE=" + dir}
		var err error
		if output, err = git.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", git, err, output)
		}
	}
	return strings.TrimSpace(string(output))
}

// PushBuild is Push for an image that names the commit which it was built from.
func (r *Registry) PushBuild(tag, commit string, files ...File) string {
	image, err := mutate.Config(r.Image(runtime.GOARCH, files),
		v1.Config{Labels: map[string]string{payload.CommitLabel: commit}})
	r.check(err)
	return r.put(tag, image)
}
