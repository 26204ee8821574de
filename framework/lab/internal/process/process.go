// Package process runs the lab's programs so that none outlives it.
package process

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/ocp-repro/ocp-repro/internal/orphan"
)

// Program is something to run. It sees only Env, so no credential of the user's reaches it.
type Program struct {
	// Name is what messages call it, if not its file name.
	Name      string
	Path      string
	Args, Env []string
	// Dir is its home and working folder, if not that of its log.
	Dir string
	// Log is the file that its output is added to.
	Log string
}

// Run returns nil once ctx has ended the program. If it exits by itself, the error has the end of its log.
func (p Program) Run(ctx context.Context) error {
	log, err := os.OpenFile(p.Log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, p.Path, p.Args...)
	cmd.Dir = cmp.Or(p.Dir, filepath.Dir(p.Log))
	cmd.Env = append([]string{"HOME=" + cmd.Dir}, p.Env...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, orphan.Prevent(&syscall.SysProcAttr{Setpgid: true})
	// The kernel ties the death signal to the thread that started the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err = cmd.Run(); cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // what it started, if it was a wrapper script
	}
	if ctx.Err() != nil {
		return nil
	}
	if err == nil {
		err = fmt.Errorf("%s", cmd.ProcessState)
	}
	return fmt.Errorf("%s ended (%w); its log ends:\n%s", p.name(), err, p.Tail())
}

func (p Program) name() string { return cmp.Or(p.Name, filepath.Base(p.Path)) }
