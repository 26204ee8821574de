package cli

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
)

func TestEachComponentOfACheckoutNeedsItsOwnCommand(t *testing.T) {
	type components = []*component.Component
	first := &component.Component{Name: "first"}
	second := &component.Component{Name: "second", Checkout: component.Checkout{Secondary: true}}
	part := &component.Component{Name: "part", PartOf: second, Checkout: second.Checkout}
	lone, each := config.Commands{Any: "make"}, func(names ...string) config.Commands {
		commands := config.Commands{For: map[string]string{}}
		for _, name := range names {
			commands.For[name] = "make"
		}
		return commands
	}
	for name, test := range map[string]struct {
		chosen   components
		commands config.Commands
		want     components
	}{
		"one command for two":    {components{second, first}, lone, components{first}},
		"only its bugs":          {components{second}, lone, components{second}},
		"a command for each":     {components{second, first}, each("first", "second"), components{second, first}},
		"only the first's":       {components{second, first}, each("first"), components{first}},
		"only the secondary's":   {components{second, first}, each("second"), components{second}},
		"one for a subcommand":   {components{part, second, first}, each("second"), components{part, second}},
		"no command to be found": {components{second, first}, each(), components{second, first}},
	} {
		var said strings.Builder
		g, leavesOut := NewWithT(t), len(test.want) < len(test.chosen)
		g.Expect(withCommand(test.chosen, test.commands, &said)).To(Equal(test.want), name)
		g.Expect(strings.Contains(said.String(), "Leaving out the bugs of")).To(Equal(leavesOut), name)
	}
}
