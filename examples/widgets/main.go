// Command widgets is the whole command line, for one team's bugs.
package main

import (
	"github.com/ocp-repro/ocp-repro/framework/cli"

	_ "example.com/widgets/components"
	_ "example.com/widgets/reproducers/widget-operator/crash-on-zero"
	_ "example.com/widgets/reproducers/widget-operator/denied-list"
	_ "example.com/widgets/reproducers/widget-operator/hot-loop"
	_ "example.com/widgets/reproducers/widget-operator/lost-update"
	_ "example.com/widgets/reproducers/widget-operator/stale-colour"
	_ "example.com/widgets/reproducers/widget-operator/swallowed-error"
)

func main() { cli.Main() }
