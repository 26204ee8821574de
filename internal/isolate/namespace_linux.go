package isolate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// newNamespaces maps the user to root inside, which is what lets it raise loopback after exec.
func newNamespaces(cmd *exec.Cmd) error {
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET | syscall.CLONE_NEWNS
	cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
	cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	return nil
}

// credentialDirs are where clouds' and clusters' clients look under the home folder.
var credentialDirs = []string{".aws", ".azure", ".config/gcloud", ".config/containers", ".docker", ".kube", ".ssh"}

// hideCredentials covers each with an empty folder. The mounts of a user namespace never reach the host.
func hideCredentials() error {
	for _, name := range credentialDirs {
		dir := filepath.Join(os.Getenv("HOME"), name)
		err := unix.Mount("none", dir, "tmpfs", unix.MS_RDONLY, "")
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, unix.ENOTDIR) {
			return fmt.Errorf("hiding %s: %w", dir, err)
		}
	}
	return nil
}

func loopbackUp() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(fd) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	if err := unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request); err != nil {
		return fmt.Errorf("raising loopback: %w", err)
	}
	return nil
}

// Apart calls run on a thread with a network of its own, where only the given
// loopback ports lead back. A process that run starts and waits for lives there,
// so programs with a fixed port can run side by side. Outside a namespace
// it just calls run.
func Apart(ports []int, run func() error) error {
	done := make(chan error, 1)
	go func() {
		runtime.LockOSThread() // for good: the thread ends with this goroutine
		if !Inside() {
			done <- run()
			return
		}
		done <- runApart(ports, run)
	}()
	return <-done
}

func runApart(ports []int, run func() error) error {
	if err := unix.Unshare(unix.CLONE_NEWNET); err != nil {
		return forbidden(err)
	}
	if err := loopbackUp(); err != nil {
		return err
	}
	for _, port := range ports {
		listener, err := net.Listen("tcp", loopback(port))
		if err != nil {
			return err
		}
		defer Relay(listener, "tcp", loopback(port))() // dials from another thread, hence in the outer network
	}
	return run()
}

// Expose serves a loopback port of the calling thread's network, such as Apart's, on a Unix socket.
func Expose(port int, socket string) (stop func(), err error) {
	network, err := os.Open("/proc/thread-self/ns/net")
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, errors.Join(err, network.Close())
	}
	stopServing := serve(listener, func(client net.Conn) {
		runtime.LockOSThread() // for good, as in Apart
		if !Inside() || unix.Setns(int(network.Fd()), unix.CLONE_NEWNET) == nil {
			join(client, "tcp", loopback(port))
		}
	})
	return func() { stopServing(); _ = network.Close() }, nil
}
