package verdict

// Expectation is what a bug's record says of a version.
type Expectation string

// The expectations.
const (
	Affected       Expectation = "affected"
	Fixed          Expectation = "fixed"
	UnknownVersion Expectation = "unknown"
)

// Mode is what a run is red on.
type Mode string

const (
	// ExpectFixed is red while the bug is there.
	ExpectFixed Mode = "fixed"
	// ExpectKnown is red only on news.
	ExpectKnown Mode = "known"
)

// Outcome is a verdict held against what was expected.
type Outcome string

// The outcomes.
const (
	AsExpected      Outcome = "as-expected"
	NotFixed        Outcome = "not-fixed"
	Regression      Outcome = "regression"
	ApparentlyFixed Outcome = "apparently-fixed"
	// NotOnRecord is neither a pass nor a failure: the bug did not show on a build that the record cannot place.
	NotOnRecord    Outcome = "not-on-record"
	Infrastructure Outcome = "infrastructure"
	NotRun         Outcome = "skipped"
)

// Fails reports whether the outcome turns a run red.
func (o Outcome) Fails() bool { return o != AsExpected && o != NotRun && o != NotOnRecord }

// Outcome holds a verdict against the record's expectation.
func (m Mode) Outcome(v Verdict, e Expectation) Outcome {
	switch {
	case v == Skipped:
		return NotRun
	case v != Reproduced && v != NotReproduced:
		return Infrastructure
	case v == Reproduced && e == Fixed:
		return Regression
	case v == Reproduced && (m == ExpectFixed || e != Affected):
		return NotFixed
	case v == NotReproduced && e == Affected && m == ExpectKnown:
		return ApparentlyFixed
	case e == UnknownVersion && m == ExpectKnown:
		return NotOnRecord
	}
	return AsExpected
}
