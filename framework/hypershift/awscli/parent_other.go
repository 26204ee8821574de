//go:build !linux

package awscli

import "syscall"

// endWithParent can do nothing here: only Linux signals a process when its parent dies.
func endWithParent() *syscall.SysProcAttr { return nil }
