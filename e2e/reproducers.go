package e2e

// One import registers one bug.
import (
	_ "github.com/ocp-repro/ocp-repro/reproducers/agents"
	_ "github.com/ocp-repro/ocp-repro/reproducers/autoscaler"
	_ "github.com/ocp-repro/ocp-repro/reproducers/awslifecycle"
	_ "github.com/ocp-repro/ocp-repro/reproducers/router"
	_ "github.com/ocp-repro/ocp-repro/reproducers/workerloop"
)
