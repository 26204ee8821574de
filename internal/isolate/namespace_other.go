//go:build !linux

package isolate

import (
	"fmt"
	"os/exec"
	"runtime"
)

var errNeedsLinux = fmt.Errorf("%w: they and the lab need Linux, not %s; use a Linux virtual machine or --target live",
	ErrForbidden, runtime.GOOS)

func newNamespaces(*exec.Cmd) error { return errNeedsLinux }
func hideCredentials() error        { return errNeedsLinux }
func loopbackUp() error             { return errNeedsLinux }

// Apart needs Linux.
func Apart([]int, func() error) error { return errNeedsLinux }

// Expose needs Linux.
func Expose(int, string) (func(), error) { return nil, errNeedsLinux }
