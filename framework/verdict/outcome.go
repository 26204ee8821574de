package verdict

// Expectation is what a bug's record says of a build.
type Expectation string

// The expectations.
const (
	Affected Expectation = "affected"
	Fixed    Expectation = "fixed"
	// Unaffected is for a build that never had the bug.
	Unaffected     Expectation = "unaffected"
	UnknownVersion Expectation = "unknown"
)

// Placement is an expectation, with what it rests on.
type Placement struct {
	Expectation Expectation
	// Gone is set if the bug was shown to be gone from the build's line of history. Only then can it come back.
	Gone bool
	// Why is set for a build that was placed by its commits.
	Why string
}

// Expects reports a verdict that would be no news.
func (p Placement) Expects(v Verdict) bool {
	if v == Reproduced {
		return p.Expectation == Affected
	}
	return p.Expectation == Fixed || p.Expectation == Unaffected
}

// Mode is what a run is red on.
type Mode string

const (
	// ExpectFixed is red while the bug is there.
	ExpectFixed Mode = "fixed"
	// ExpectKnown is red only on news.
	ExpectKnown Mode = "known"
	// ExpectNoWorse is for a change under review. It is red only on bad news.
	ExpectNoWorse Mode = "no-worse"
	// ExpectBug is for a build that was chosen for lacking the fix.
	ExpectBug Mode = "bug"
)

// Outcome is a verdict held against what was expected.
type Outcome string

// The outcomes.
const (
	AsExpected      Outcome = "as-expected"
	NotFixed        Outcome = "not-fixed"
	Regression      Outcome = "regression"
	ApparentlyFixed Outcome = "apparently-fixed"
	// NewlyFixed is good news: the build under review lacks a bug that was there before.
	NewlyFixed Outcome = "newly-fixed"
	// NotShown says that a spec stayed green without the fix, and so proves nothing about that fix.
	NotShown Outcome = "not-shown"
	// ControlFailed says that the symptom went with something that should still work.
	ControlFailed Outcome = "control-failed"
	// NotOnRecord is neither a pass nor a failure: the bug did not show on a build that the record cannot place.
	NotOnRecord    Outcome = "not-on-record"
	Infrastructure Outcome = "infrastructure"
	NotRun         Outcome = "skipped"
)

// Fails reports whether the outcome turns a run red.
func (o Outcome) Fails() bool {
	return o != AsExpected && o != NewlyFixed && o != NotRun && o != NotOnRecord
}

// Outcome holds a verdict against a build's placement.
func (m Mode) Outcome(v Verdict, p Placement) Outcome {
	switch e := p.Expectation; {
	case v == Skipped:
		return NotRun
	case !v.Conclusive():
		return Infrastructure
	case m == ExpectBug && v == NotReproduced:
		return NotShown
	case m == ExpectBug:
	case v == Reproduced && p.Gone:
		return Regression
	case v == Reproduced && (m == ExpectFixed || e != Affected):
		return NotFixed
	case v == Reproduced || m == ExpectFixed:
	case e == Affected && m == ExpectNoWorse:
		return NewlyFixed
	case e == Affected:
		return ApparentlyFixed
	case e == UnknownVersion:
		return NotOnRecord
	}
	return AsExpected
}

// Hold holds a result against a placement.
func (r *Result) Hold(m Mode, p Placement) {
	r.Expectation, r.Placed, r.Outcome = p.Expectation, p.Why, m.Outcome(r.Verdict, p)
	if r.FailsControl() {
		r.Outcome = ControlFailed
	}
}
