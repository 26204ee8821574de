//go:build !linux

package awscli

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// handOver writes a file that a shell removes once this process lets go of it, or dies. An inherited descriptor would
// not do: on macOS it can be read only once.
func handOver(_ *exec.Cmd, content []byte) (path string, discard func(), err error) {
	file, err := os.CreateTemp("", "repro-sts-*.json")
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	remover := exec.Command("/bin/sh", "-c", `read -r _; rm -f -- "$0"`, file.Name())
	remover.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := remover.StdinPipe()
	if err == nil {
		err = remover.Start()
	}
	if err != nil {
		return "", nil, errors.Join(err, os.Remove(file.Name()))
	}
	discard = func() { _, _ = lifeline.Close(), remover.Wait() }
	if _, err := file.Write(content); err != nil {
		discard()
		return "", nil, err
	}
	return file.Name(), discard, nil
}
