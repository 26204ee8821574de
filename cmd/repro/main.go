// Command repro runs the reproducers for reported OpenShift Hive and HyperShift bugs.
package main

import "github.com/ocp-repro/ocp-repro/internal/cli"

func main() { cli.Main() }
