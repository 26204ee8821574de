//go:build !linux

package process

import "syscall"

// The lab refuses to start here; this only lets the rest of the program build.
func dieWithParent() *syscall.SysProcAttr { return nil }
