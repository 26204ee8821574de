// Package components registers those of OpenShift. Each has a folder, with its declaration and what its specs share.
package components

// One import registers one component.
import (
	_ "github.com/ocp-repro/ocp-repro/framework/components/agent"
	_ "github.com/ocp-repro/ocp-repro/framework/components/autoscaler"
	_ "github.com/ocp-repro/ocp-repro/framework/components/autoscaleroperator"
	_ "github.com/ocp-repro/ocp-repro/framework/components/configoperator"
	_ "github.com/ocp-repro/ocp-repro/framework/components/controlplane"
	_ "github.com/ocp-repro/ocp-repro/framework/components/hive"
	_ "github.com/ocp-repro/ocp-repro/framework/components/hypershift"
	_ "github.com/ocp-repro/ocp-repro/framework/components/ingress"
	_ "github.com/ocp-repro/ocp-repro/framework/components/machineconfig"
)
