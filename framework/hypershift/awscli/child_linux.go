package awscli

import (
	"errors"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

// handOver gives cmd a file that exists only in memory, and only while it is open.
func handOver(cmd *exec.Cmd, content []byte) (path string, discard func(), err error) {
	fd, err := unix.MemfdCreate("sts-session", unix.MFD_CLOEXEC)
	if err != nil {
		return "", nil, err
	}
	file := os.NewFile(uintptr(fd), "sts-session")
	if _, err := file.Write(content); err != nil {
		return "", nil, errors.Join(err, file.Close())
	}
	cmd.ExtraFiles = []*os.File{file}
	return "/dev/fd/3", func() { _ = file.Close() }, nil
}
