// Package process runs the lab's programs so that none outlives it, or fills the memory or the disk with its log.
package process

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/ocp-repro/ocp-repro/internal/orphan"
)

// drainTimeout is for output that a process holds open after it has left the program's group.
const drainTimeout = 5 * time.Second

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
	// EndOnPanic ends it when it reports a panic that it survived.
	EndOnPanic bool
	// Printed, if set, is told each line of its output, which it must not keep.
	Printed func(line []byte)

	tail Tail
	// pid is zero before it runs, and negative once it has ended.
	pid atomic.Int64
}

// Run returns nil once ctx has ended the program. If it ends otherwise, the error has the end of its log.
func (p *Program) Run(ctx context.Context) error {
	log, err := OpenLog(p.Log)
	if err != nil {
		return err
	}
	defer log.Close()
	running, end := context.WithCancel(ctx)
	defer end()
	var panicked string
	if p.tail.Printed = p.Printed; p.EndOnPanic {
		p.tail.Panicked = func(cause string) { panicked = cause; end() }
	}
	cmd := exec.CommandContext(running, p.Path, p.Args...)
	cmd.Dir = cmp.Or(p.Dir, filepath.Dir(p.Log))
	cmd.Env = append([]string{"HOME=" + cmd.Dir}, p.Env...)
	defer p.pid.Store(-1)
	switch err = p.runGroup(cmd, io.MultiWriter(log, &p.tail)); {
	case ctx.Err() != nil:
		return nil
	case panicked != "":
		return fmt.Errorf("%s panicked: %s\nits log ends:\n%s", p.name(), panicked, p.Tail())
	case err == nil:
		err = fmt.Errorf("%s", cmd.ProcessState)
	}
	return fmt.Errorf("%s ended (%w); its log ends:\n%s", p.name(), err, p.Tail())
}

// runGroup has its own pipe, since with that of exec it would wait for the children of a wrapper script.
func (p *Program) runGroup(cmd *exec.Cmd, output io.Writer) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer reader.Close()
	drained := make(chan struct{})
	go func() {
		_, _ = io.Copy(output, reader)
		close(drained)
	}()
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = writer, writer, orphan.Prevent(&syscall.SysProcAttr{Setpgid: true})
	// The kernel ties the death signal to the thread that started the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err = cmd.Start(); err == nil {
		p.pid.Store(int64(cmd.Process.Pid))
		err = cmd.Wait()
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // what it started, if it was a wrapper script
	}
	_, _ = writer.Close(), reader.SetReadDeadline(time.Now().Add(drainTimeout))
	<-drained
	return err
}

// Ended reports that Run has returned.
func (p *Program) Ended() bool { return p.pid.Load() < 0 }

// Memory is its resident size in bytes, or zero unless it runs.
func (p *Program) Memory() int64 {
	var size, resident int64
	pages, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", p.pid.Load()))
	_, _ = fmt.Sscan(string(pages), &size, &resident)
	return resident * int64(os.Getpagesize())
}

// Tail returns the end of what the program has printed so far.
func (p *Program) Tail() string { return p.tail.String() }

func (p *Program) name() string { return cmp.Or(p.Name, filepath.Base(p.Path)) }
