package page

import (
	"fmt"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// explored is the kind of every result with a fault from repro explore, which says nothing about the record.
const explored report.Kind = "explored"

// fault is one that was set for a case.
type fault struct {
	// Line is what a spec would write.
	Line     string `json:"line"`
	Fired    bool   `json:"fired"`
	Explored bool   `json:"explored,omitempty"`
	// When is set for one from repro explore.
	When string `json:"when,omitempty"`
}

func faultsOf(r verdict.Result) (faults []fault) {
	for _, f := range r.Faults {
		shown := fault{Line: f.String(), Fired: f.Fired, Explored: f.Explored}
		switch {
		case !f.Explored:
		case f.Step == verdict.Step{}:
			shown.When = "at the start"
		case f.Step.Occurrence > 1:
			shown.When = fmt.Sprintf("at occurrence %d of the step %q", f.Step.Occurrence, f.Step.Text)
		default:
			shown.When = fmt.Sprintf("at the step %q", f.Step.Text)
		}
		faults = append(faults, shown)
	}
	return faults
}

// addedFaults names those that repro explore added to a result. It is empty for the spec as it is written.
func addedFaults(r verdict.Result) string {
	var added []string
	for _, f := range faultsOf(r) {
		if f.Explored {
			added = append(added, f.Line+" "+f.When)
		}
	}
	return strings.Join(added, ", ")
}
