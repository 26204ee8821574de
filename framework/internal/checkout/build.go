package checkout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/internal/paths"
	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

const (
	progressInterval = 10 * time.Second
	tailLines        = 20
)

// Recipe is how a checkout becomes one component's program.
type Recipe struct {
	Component *component.Component
	// Command is for sh. It writes the program to $OUT.
	Command string
	// Toolchain is what that function gave for the command.
	Toolchain string
}

// Program is the path that a commit's program has once it is built. What the lab reads of the tree lies at that path
// plus .src.
func (c *Checkout) Program(r Recipe, commit Commit) string {
	name := r.Component.Program()
	return filepath.Join(c.cache, "builds", commit.ID+"-"+digest(c.prefix, name, r.Command, r.Toolchain),
		name+"-"+commit.Short())
}

// Build makes a commit's Program, unless it is in the cache.
func (c *Checkout) Build(ctx context.Context, r Recipe, commit Commit) error {
	kept, name := filepath.Split(c.Program(r, commit))
	if kept = filepath.Clean(kept); paths.Exists(kept) {
		fmt.Fprintln(c.progress, "Using the cached build of", report.Printable(commit.String()))
		return nil
	}
	err := c.inTree(ctx, func() error {
		if paths.Exists(kept) { // Another run has made it meanwhile.
			return nil
		}
		fmt.Fprintln(c.progress, "Building", report.Printable(commit.String()))
		// $OUT is the same path each time too, since it can be part of a compiler's key.
		scratch := filepath.Join(c.cache, "out")
		out, built := filepath.Join(scratch, r.Component.Program()), filepath.Join(scratch, name)
		err := errors.Join(os.RemoveAll(scratch), os.Mkdir(scratch, 0o750), os.MkdirAll(filepath.Dir(kept), 0o750),
			c.checkOut(ctx, commit))
		if err != nil {
			return err
		}
		dir := filepath.Join(c.tree.dir, c.prefix)
		if err := c.runCommand(ctx, r, dir, out); err != nil {
			return err
		}
		if err := errors.Join(os.Rename(out, built), r.Component.CopySource(dir, built+".src")); err != nil {
			return err
		}
		return os.Rename(scratch, kept)
	})
	if err != nil {
		return fmt.Errorf("the build of %s: %w", commit.Short(), err)
	}
	return nil
}

// guarded runs $1, and kills all that this started once the standard input closes. So no compiler outlives this
// process to write into a later build's tree, even after SIGKILL. It gives way to the labs that run meanwhile.
const guarded = `exec 3<&0 </dev/null; { read -r _ <&3; kill -KILL 0; } & nice sh -c "$1" 3<&-`

func (c *Checkout) runCommand(ctx context.Context, r Recipe, dir, out string) error {
	log, err := os.Create(filepath.Join(c.cache, "build.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, "sh", "-c", guarded, "sh", r.Command)
	cmd.Dir, cmd.Env = dir, append(environment(), "OUT="+out, "PWD="+dir)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Setpgid: true}
	if _, err := cmd.StdinPipe(); err != nil { // Wait closes it.
		return err
	}
	began, ended := time.Now(), make(chan error)
	took := func() time.Duration { return time.Since(began).Round(time.Second) }
	go func() { ended <- cmd.Run() }()
	for tick, running := time.Tick(progressInterval), true; running; {
		select {
		case <-tick:
			fmt.Fprintf(c.progress, "  still building after %s %s\n", took(), tail(log.Name(), 1))
		case err = <-ended:
			running = false
		}
	}
	if err == nil {
		err = r.checkOutput(out, c.cache)
	}
	if err == nil {
		fmt.Fprintln(c.progress, "  built in", took())
	} else if end := tail(log.Name(), tailLines); end != "" {
		err = fmt.Errorf("%w%s%s", err, report.OutputFollows, end)
	}
	if err != nil && !strings.Contains(r.Command, "OUT") {
		return fmt.Errorf("%w\nIf your shell has replaced $OUT, put the command in single quotes", err)
	}
	return err
}

// checkOutput refuses a link or a script that leads into the cache, where the next build changes the tree.
func (r Recipe) checkOutput(out, cache string) error {
	info, err := os.Lstat(out)
	if isFolder := r.Component.Image.Marker != ""; isFolder && (err != nil || !info.IsDir()) {
		return errors.New("it wrote no folder to $OUT")
	} else if !isFolder && (err != nil || !info.Mode().IsRegular() || info.Mode()&0o100 == 0) {
		return errors.New("it wrote no program to $OUT, which must be an executable file")
	}
	text, _ := textfile.Read(out) // A folder, or a file too large for this, is no script.
	if bytes.HasPrefix(text, []byte("#!")) && bytes.Contains(text, []byte(cache)) {
		return errors.New("it wrote a script to $OUT that names a file of the build's tree, which the next build " +
			"replaces: write the program itself")
	}
	return nil
}

func tail(log string, lines int) string {
	text, _ := os.ReadFile(log) // It only adds to a message.
	all := strings.Split(strings.TrimSpace(string(text)), "\n")
	all = all[max(len(all)-lines, 0):]
	for i, line := range all {
		all[i] = fmt.Sprintf("%.400s", report.Printable(line))
	}
	return strings.Join(all, "\n")
}
