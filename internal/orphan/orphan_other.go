//go:build !linux

package orphan

import "syscall"

// Prevent can do nothing here: only Linux signals a process when its parent dies.
func Prevent(child *syscall.SysProcAttr) *syscall.SysProcAttr { return child }
