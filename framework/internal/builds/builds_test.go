package builds

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
)

var _ = component.Declare(component.Component{
	Name: "subcommand", PartOf: component.Declare(component.Component{Name: "whole", Command: start, Probe: probe}),
	Command: start, Probe: probe,
})

var probe = component.RestoresStatus("{}")

func start(context.Context, component.Site) (component.Command, error) {
	return component.Command{}, nil
}

func TestASubcommandUsesItsProgramsBuildUnlessItHasItsOwn(t *testing.T) {
	type named = map[string]string
	its := []bug.Record{{Component: "subcommand", Topology: component.Bare}}
	for name, test := range map[string]struct {
		given, want named
		request     Request
	}{
		"shared":     {named{"whole": "a"}, named{"whole": "a", "subcommand": "a"}, Request{Bugs: its}},
		"its own":    {named{"whole": "a", "subcommand": "b"}, nil, Request{Bugs: its}},
		"compiled":   {named{"whole": "a"}, nil, Request{Bugs: its, Compiled: Builds{"subcommand": {Name: "it"}}}},
		"not needed": {named{"whole": "a"}, nil, Request{}},
		"not upward": {named{"subcommand": "b"}, nil, Request{Bugs: its}},
	} {
		if test.want == nil {
			test.want = test.given
		}
		run := withSubcommands(config.Run{Component: test.given, Source: test.given}, test.request)
		NewWithT(t).Expect([]named{run.Component, run.Source}).To(HaveEach(Equal(test.want)), name)
	}
}

func TestASubcommandFromAPayloadTakesItsProgramsSource(t *testing.T) {
	g, run := NewWithT(t), config.Run{ReleaseImage: "payload", Source: map[string]string{"whole": "a"}}
	bugs := []bug.Record{{Component: "subcommand", Topology: component.Bare}}
	g.Expect(withSubcommands(run, Request{Bugs: bugs}).Source).To(Equal(map[string]string{"subcommand": "a"}))
	bugs = append(bugs, bug.Record{Component: "whole", Topology: component.Bare})
	g.Expect(withSubcommands(run, Request{Bugs: bugs}).Source).
		To(Equal(map[string]string{"subcommand": "a", "whole": "a"}))
}
