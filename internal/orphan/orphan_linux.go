// Package orphan keeps a child process from outliving this one.
package orphan

import "syscall"

// Prevent has the kernel kill the child when the thread that started it ends, so the caller must hold
// runtime.LockOSThread until the child has exited.
func Prevent(child *syscall.SysProcAttr) *syscall.SysProcAttr {
	child.Pdeathsig = syscall.SIGKILL
	return child
}
