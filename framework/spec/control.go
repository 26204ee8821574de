package spec

import (
	"context"
	"time"

	"github.com/onsi/gomega/types"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// controlStay is how long a control must go on holding. The judge has just watched the component for its own window.
const controlStay = time.Second

type control struct {
	text    string
	subject any
	matcher types.GomegaMatcher
	steps   []func()
}

// Control names something that must still work, and that the laziest way to be rid of the symptom would break. It is
// checked once the judge has found no symptom, after its steps if it has any. It has the live window to come right.
func (r *Run) Control(text string, subject any, matcher types.GomegaMatcher, steps ...func()) {
	r.controls = append(r.controls, control{text, subject, matcher, steps})
}

// checkControls withdraws a finding of no symptom at the first control that fails. A build that never had the bug may
// lack the feature too, and has no fix that could be lazy.
func (r *Run) checkControls(ctx context.Context, finding verdict.Finding) verdict.Finding {
	if finding.Verdict != verdict.NotReproduced ||
		r.trial.Session.Placement(r.trial.Result.Case).Expectation == verdict.Unaffected {
		return finding
	}
	for _, c := range r.controls {
		r.Stage(verdict.Controls, "%s", c.text)
		for _, step := range c.steps {
			step()
		}
		seen := &observer{subject: c.subject, matcher: c.matcher}
		held, err := r.window().Holds(r.paced(ctx), seen.look, controlStay)
		r.Must(err)
		checked := verdict.Control{Text: c.text, Held: held, Actual: seen.sentence()}
		if r.trial.Result.Controls = append(r.trial.Result.Controls, checked); !checked.Held {
			finding.Verdict, finding.Expected, finding.Actual = verdict.Inconclusive, c.text, checked.Actual
			r.trial.Subjects = seen.last.of
			finding.Reason = "The symptom did not show, but a control fails: what should still work does not."
			break
		}
	}
	return finding
}
