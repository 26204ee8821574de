// Command widgets is the whole command line, for one team's bugs.
package main

import (
	"github.com/ocp-repro/ocp-repro/framework/cli"

	_ "example.com/widgets/components"
	_ "example.com/widgets/reproducers/crash"
	_ "example.com/widgets/reproducers/denied"
	_ "example.com/widgets/reproducers/loop"
	_ "example.com/widgets/reproducers/stale"
)

func main() { cli.Main() }
