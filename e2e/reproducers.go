// Package e2e names the bugs that are built in.
package e2e

// One import registers one bug.
import (
	_ "github.com/ocp-repro/ocp-repro/reproducers/agents"
	_ "github.com/ocp-repro/ocp-repro/reproducers/autoscaler"
	_ "github.com/ocp-repro/ocp-repro/reproducers/awslifecycle"
	_ "github.com/ocp-repro/ocp-repro/reproducers/foreignmachineset"
	_ "github.com/ocp-repro/ocp-repro/reproducers/kubeletconfig"
	_ "github.com/ocp-repro/ocp-repro/reproducers/router"
	_ "github.com/ocp-repro/ocp-repro/reproducers/workerloop"
)
