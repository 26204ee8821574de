package report

import (
	"cmp"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// The exit statuses of a run.
const (
	ExitOK           = 0
	ExitUnexpected   = 1
	ExitUsage        = 2
	ExitInconclusive = 3
)

func (run Run) has(outcomes ...verdict.Outcome) bool {
	return slices.ContainsFunc(run.Results, func(r verdict.Result) bool { return slices.Contains(outcomes, r.Outcome) })
}

// ExitStatus ranks a leak above news, and news above not knowing.
func (run Run) ExitStatus() int {
	when := func(condition bool, status int) int {
		if condition {
			return status
		}
		return ExitOK
	}
	return cmp.Or(when(len(run.LeftBehind) > 0, ExitInconclusive),
		when(run.has(verdict.NotFixed, verdict.Regression, verdict.ApparentlyFixed, verdict.NotShown,
			verdict.ControlFailed), ExitUnexpected),
		when(run.has(verdict.Infrastructure) || run.AllSkipped(), ExitInconclusive))
}
