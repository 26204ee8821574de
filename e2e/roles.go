// Package e2e is the Ginkgo suite. It imports every reproducer, and joins them to the lab.
package e2e

import (
	"fmt"
	"os"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"github.com/ocp-repro/ocp-repro/framework/lab"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
	"github.com/ocp-repro/ocp-repro/internal/reexec"
	"github.com/ocp-repro/ocp-repro/internal/supervisor"
)

// Dispatch comes first in main and in TestMain. In a process that was started again in a role, it plays that role and exits.
func Dispatch() {
	exitOnBadInput(isolate.Enter())
	// Waits report what matters of the clients' chatter.
	klog.SetLogger(logr.Discard())
	roles := lab.Roles()
	roles[supervisor.JobRole] = func() error { return supervisor.Child(lab.Start) }
	play(roles)
}

func play(roles map[reexec.Role]func() error) {
	for role, main := range roles {
		if !role.Is() {
			continue
		}
		if err := main(); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", role, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}
