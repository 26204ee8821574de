// Command repro runs the reproducers for reported OpenShift Hive and HyperShift bugs.
package main

import (
	_ "github.com/ocp-repro/ocp-repro/e2e"
	"github.com/ocp-repro/ocp-repro/framework/cli"
)

func main() { cli.Main() }
