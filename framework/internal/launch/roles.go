// Package launch is what the command line and the Ginkgo suite share: it joins the runner to the lab.
package launch

import (
	"errors"
	"fmt"
	"os"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	_ "github.com/ocp-repro/ocp-repro/framework/components" // so that no module has to import the framework's own
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/supervisor"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
	"github.com/ocp-repro/ocp-repro/internal/reexec"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

// Dispatch comes first in main and in TestMain. In a process that was started again in a role, it plays that role and
// exits.
func Dispatch() {
	if err := errors.Join(isolate.Enter(), catalogue.Mistakes()); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", self.Name, err)
		os.Exit(report.ExitUsage)
	}
	// Waits report what matters of the clients' chatter.
	klog.SetLogger(logr.Discard())
	roles := lab.Roles()
	roles[supervisor.JobRole] = supervisor.Child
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
