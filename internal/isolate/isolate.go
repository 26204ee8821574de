// Package isolate runs this program again in a user and network namespace that
// has loopback alone. Upstream controllers listen on every interface and may
// dial out; inside, neither reaches anything. The user's folders of credentials
// look empty, but other files are shared, so this is no defence against a
// hostile program.
package isolate

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// dirVariable marks a process as contained, and names the folder of the sockets that cross the border.
const dirVariable = "REPRO_ISOLATED_DIR"

// probeArgument makes Enter end the process once it knows whether the namespace works.
const probeArgument = "isolation-probe"

// ErrForbidden is wrapped by every failure to make a namespace.
var ErrForbidden = errors.New("real components run in a user and network namespace, which this machine does not allow")

func forbidden(cause error) error {
	return fmt.Errorf("%w (%w). Allow unprivileged user namespaces (sysctl user.max_user_namespaces, "+
		"kernel.unprivileged_userns_clone or "+
		"kernel.apparmor_restrict_unprivileged_userns; in a container, its seccomp profile), "+
		"or pass --no-isolation to let the components open ports on all interfaces and dial out", ErrForbidden, cause)
}

// Options are the openings in a namespace. The zero value has none.
type Options struct {
	// Publish lets processes inside offer ports on the host's loopback, with PublishedPort.
	Publish bool
}

// Inside reports whether this process or an ancestor was started by Contain.
func Inside() bool { return os.Getenv(dirVariable) != "" }

// Network names this process's network namespace.
func Network() string {
	name, _ := os.Readlink("/proc/self/ns/net")
	return name
}

// Check returns an error that wraps ErrForbidden if Contain cannot work here.
// It runs this program, which must call Enter first thing.
func Check(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, self, probeArgument)
	release, err := Contain(cmd, Options{})
	if err != nil {
		return err
	}
	defer release()
	// Some kernels make the namespace and then refuse every use of it, so try one.
	if output, err := cmd.CombinedOutput(); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return forbidden(errors.New(strings.TrimSpace(err.Error() + " " + string(output))))
	}
	return nil
}

// Contain changes cmd, which has not started, to run in a new namespace with
// no credentials in its environment. Its program must call Enter first thing.
// Call release when it has ended.
func Contain(cmd *exec.Cmd, options Options) (release func(), err error) {
	if err := newNamespaces(cmd); err != nil {
		return nil, err
	}
	dir, release := closedBorder, func() {}
	if options.Publish {
		b, err := openBorder()
		if err != nil {
			return nil, err
		}
		dir, release = b.dir, b.close
	}
	cmd.Env = append(withoutCredentials(cmd.Environ()), dirVariable+"="+dir, "AWS_EC2_METADATA_DISABLED=true")
	return release, nil
}

// Enter readies the namespace that Contain made. Elsewhere it does nothing.
func Enter() error {
	if !Inside() {
		return nil
	}
	err := enter()
	if slices.Equal(os.Args[1:], []string{probeArgument}) {
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
	return err
}

func enter() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	ready := false
	for _, device := range interfaces {
		if device.Flags&net.FlagUp == 0 {
			continue
		}
		if device.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("%s is set, but interface %s is up: unset it", dirVariable, device.Name)
		}
		ready = true
	}
	if ready {
		return nil // an ancestor did it
	}
	return errors.Join(hideCredentials(), loopbackUp())
}

// harmless lists the variables that a contained process keeps. Naming what is
// safe holds up better than naming every kind of credential.
var harmless = []string{
	"PATH", "HOME", "PWD", "TMPDIR", "XDG_CACHE_HOME", "TZ", "LANG", "TERM", "NO_COLOR",
	"GOMAXPROCS", "GOGC", "GOTRACEBACK", "GOCOVERDIR",
}

func withoutCredentials(environment []string) []string {
	return slices.DeleteFunc(environment, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !slices.Contains(harmless, name) && !strings.HasPrefix(name, "REPRO_") &&
			!strings.HasPrefix(name, "GINKGO_")
	})
}
