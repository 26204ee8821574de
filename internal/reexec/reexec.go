// Package reexec starts this program again in another role. The role travels as the program's name,
// so it shows in ps, is not inherited, and can be given to a symbolic link.
package reexec

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// Role is the name under which a child runs.
type Role string

// Is reports whether this process runs in the role.
func (r Role) Is() bool { return filepath.Base(os.Args[0]) == string(r) }

// Command prepares a child in a process group of its own, so that a terminal's Ctrl-C reaches only its parent.
func (r Role) Command() (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return &exec.Cmd{Path: self, Args: []string{string(r)}, SysProcAttr: &syscall.SysProcAttr{Setpgid: true}}, nil
}

// Start runs cmd and hands it input. The child's lifeline stays open until it is closed or this process dies.
func Start[T any](cmd *exec.Cmd, input T) (lifeline io.Closer, err error) {
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	if err := json.NewEncoder(stdin).Encode(input); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, fmt.Errorf("handing %s its input: %w", cmd.Args[0], err)
	}
	return stdin, nil
}

// Receive reads, in the child, what Start was given. The channel closes when the lifeline does.
func Receive[T any]() (input T, orphaned <-chan struct{}, err error) {
	if err := json.NewDecoder(os.Stdin).Decode(&input); err != nil {
		return input, nil, fmt.Errorf("reading the parent's input: %w", err)
	}
	closed := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		close(closed)
	}()
	return input, closed, nil
}
