package verification

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// compare objects to whatever else differs between the sides, and so could explain the result. Two payloads may differ
// in all that they ship.
func (d *Decision) compare() {
	if len(d.Before.conclusive().Results) == 0 || len(d.After.conclusive().Results) == 0 {
		return
	}
	shipped := d.Record.ShipsWith != bug.MCE && !slices.ContainsFunc(slices.Concat(d.Before.Results, d.After.Results),
		func(r verdict.Result) bool { return givenAlone(r, d.faulty(r)) })
	for _, aspect := range []struct {
		name   string
		values func(verdict.Result) []string
		// withPayload marks what may change together with the payload.
		withPayload bool
	}{
		{"the kind of hub", hub, false},
		{"the cluster or its settings", setup, false},
		{"the CRDs and rights that the build ran under", d.surroundings, false},
		{"other components", d.others(true), false},
		{"the release", releaseOf, true},
		{"the payload's other components", d.others(false), true},
		{"the hub's operators", d.operators, true},
	} {
		r := Decision{Before: d.Before.conclusive(), After: d.After.conclusive()}.row(aspect.name, aspect.values)
		slices.Sort(r.Before)
		slices.Sort(r.After)
		switch {
		case slices.Equal(r.Before, r.After):
		case shipped && aspect.withPayload:
			d.Differences = append(d.Differences, aspect.name)
		default:
			d.object(false, "the sides also differ in %s, which could explain the result: %s before, %s after",
				aspect.name, only(r.Before, r.After), only(r.After, r.Before))
		}
	}
}

func (s Side) conclusive() Side {
	s.Results = slices.DeleteFunc(slices.Clone(s.Results),
		func(r verdict.Result) bool { return !r.Verdict.Conclusive() })
	return s
}

func only(these, others []string) string {
	own := slices.DeleteFunc(slices.Clone(these), func(value string) bool { return slices.Contains(others, value) })
	return cmp.Or(strings.Join(own, ", "), "the default")
}

// givenAlone reports a real component that did not come with the result's payload.
func givenAlone(r verdict.Result, c verdict.Component) bool {
	return c.Digest != "" && (r.PayloadDigest == "" || strings.Contains(r.Command, c.Name+"="))
}

// setup includes a reused cluster, so its not-reproduced counts only beside a reproduction on that very cluster.
func setup(r verdict.Result) []string { return r.Setup }

// surroundings says what the component at fault had of its checkout. Without it, a bug in either cannot show.
func (d Decision) surroundings(r verdict.Result) []string {
	switch c := d.faulty(r); {
	case c.CheckoutDigest == "":
		return nil
	case slices.Contains(r.Assumed, c.Name+verdict.AsAdministrator):
		return []string{"its own CRDs"}
	}
	return []string{"its own CRDs", "its own RBAC"}
}

// others gives the real components that are not at fault: those given alone, or the rest.
func (d Decision) others(alone bool) func(verdict.Result) []string {
	return func(r verdict.Result) (builds []string) {
		for _, c := range r.Components {
			if c.Name != d.Record.Component && c.Source != verdict.StandIn && givenAlone(r, c) == alone {
				builds = append(builds,
					strings.TrimSpace(c.Name+" "+cmp.Or(c.Digest, c.Version, c.Source)+" "+c.CheckoutDigest))
			}
		}
		return builds
	}
}

// operators gives the hub's, unless they are the build under test.
func (d Decision) operators(r verdict.Result) (builds []string) {
	if !inLab(r) && (d.Record.ShipsWith == bug.MCE || d.Record.Guard) {
		return nil
	}
	for _, c := range r.HubOperators {
		// In the lab, the version of MCE only says which build of its component this is.
		if c.Name != "mce" || d.Record.ShipsWith != bug.MCE {
			builds = append(builds, c.Name+" "+cmp.Or(c.Digest, c.Version, c.Source))
		}
	}
	return builds
}
