package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/internal/self"
)

// StandIn is the source of a component that the lab played itself.
const StandIn = "stand-in"

// AsAdministrator follows a component's name among the assumed, if it did not run under its own RBAC.
const AsAdministrator = " runs as an administrator"

// Result is one case on one build, as results.json holds it.
type Result struct {
	Bug  string `json:"bug"`
	Case string `json:"case"`
	// Title and About are the bug's.
	Title string `json:"title,omitempty"`
	About *About `json:"about,omitempty"`
	// Release is the version that was asked for; ResolvedRelease is the one that the cluster reported.
	Release         string `json:"release"`
	ResolvedRelease string `json:"resolvedRelease,omitempty"`
	ReleaseImage    string `json:"releaseImage,omitempty"`
	PayloadDigest   string `json:"payloadDigest,omitempty"`
	// Build names one that was made from a checkout: a branch, a commit or the working tree.
	Build string `json:"build,omitempty"`
	// Column is the stream of the build that ran or, if that has none, the build. It is empty if Release says that.
	Column string `json:"column,omitempty"`
	// Repeat counts from 1.
	Repeat int    `json:"repeat"`
	Target string `json:"target"`

	Finding
	// Watched is what a verdict rests on. Results of the first release lack it.
	Watched *Watch `json:"watched,omitempty"`
	// Controls were checked after a judge found no symptom. One that fails withdraws that verdict.
	Controls []Control `json:"controls,omitempty"`
	// Faults are those that were set, by the spec or by repro explore.
	Faults []Fault `json:"faults,omitempty"`
	// Story is the part that concerns what was judged. The evidence has all of it.
	Story *Story `json:"story,omitempty"`
	// Stalled is set if a step of an inconclusive case ran out of time while the component answered its probe.
	Stalled bool `json:"stalled,omitempty"`
	// Lacks is the flag that would run a case which was skipped for want of a build.
	Lacks string `json:"lacks,omitempty"`
	// Crashed is set when a real component ended or panicked.
	Crashed bool `json:"crashed,omitempty"`
	// Stage is where an inconclusive case stopped.
	Stage       Stage       `json:"stage,omitempty"`
	Expectation Expectation `json:"expectation"`
	// Placed gives the reason for the expectation, where that rests on commits.
	Placed  string  `json:"placed,omitempty"`
	Outcome Outcome `json:"outcome"`
	Guard   bool    `json:"guard,omitempty"`

	// Lab is set when the hub was a lab, whichever target was named.
	Lab bool `json:"lab"`
	// Rehearsal is set when a stand-in played the component at fault.
	Rehearsal       bool        `json:"rehearsal"`
	FaultyComponent string      `json:"faultyComponent,omitempty"`
	JiraComponent   string      `json:"jiraComponent,omitempty"`
	Components      []Component `json:"components"`
	// Assumed lists the inputs that the lab took from its table of facts.
	Assumed      []string    `json:"assumed,omitempty"`
	HubOperators []Component `json:"hubOperators,omitempty"`
	// Setup lists, as KEY=VALUE, the settings that made the topology differ from its default.
	Setup []string `json:"setup,omitempty"`

	StartedAt time.Time `json:"startedAt,omitzero"`
	Seconds   float64   `json:"seconds"`
	// Evidence is a folder, relative to results.json.
	Evidence string `json:"evidence,omitempty"`
	// Command repeats this result.
	Command string `json:"command,omitempty"`
	JobURL  string `json:"jobURL,omitempty"`
}

// Watch is how long a case looked for its symptom, and under which clocks.
type Watch struct {
	Seconds float64 `json:"seconds"`
	// Compressed names each time that was shorter than on a real cluster.
	Compressed []string `json:"compressed,omitempty"`
	// RanOut is set if a shared judge's verdict rests on its window's running out.
	RanOut bool `json:"ranOut,omitempty"`
	// Quick is set if the run was told not to wait for true time.
	Quick bool `json:"quick,omitempty"`
}

func (w Watch) String() string {
	if len(w.Compressed) == 0 {
		return fmt.Sprintf("%gs in true time", w.Seconds)
	}
	return fmt.Sprintf("%gs in compressed time: %s", w.Seconds, strings.Join(w.Compressed, "; "))
}

// InTrueTime reports that no clock was compressed.
func (r Result) InTrueTime() bool {
	if r.Watched == nil {
		return !r.Lab && r.Target == "live"
	}
	return len(r.Watched.Compressed) == 0
}

// Component is a program that took part, and where it came from.
type Component struct {
	Name    string `json:"name"`
	Source  string `json:"source"`
	Version string `json:"version,omitempty"`
	// Branch is the one whose tip was built.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Changes says what the build has on top of that commit.
	Changes string `json:"changes,omitempty"`
	Digest  string `json:"digest,omitempty"`
	// WrapperDigest is that of the script which started the program.
	WrapperDigest string `json:"wrapperDigest,omitempty"`
	// CheckoutDigest covers the CRDs, RBAC and webhooks that it ran under.
	CheckoutDigest string `json:"checkoutDigest,omitempty"`
}

// Origin names a component's branch, version and commit, as far as they are known.
func (c Component) Origin() string {
	commit := fmt.Sprintf("%.12s", c.Commit)
	if c.Changes != "" {
		commit = c.Changes + " on " + commit
	}
	return strings.Join(strings.Fields(c.Branch+" "+c.Version+" "+commit), " ")
}

// Faulty is the real component at fault, or the zero Component.
func (r Result) Faulty() Component {
	for _, c := range r.Components {
		if c.Name == r.FaultyComponent && c.Source != StandIn {
			return c
		}
	}
	return Component{}
}

// NeverHadIt reports a build whose commits say that it never had the bug, and whose run has not said otherwise.
func (r Result) NeverHadIt() bool {
	return r.Expectation == Unaffected && (r.Verdict == NotReproduced || r.Verdict == Skipped && r.Placed != "")
}

// FailsControl reports a build on which the symptom is gone, and so is something that should work.
func (r Result) FailsControl() bool {
	return slices.ContainsFunc(r.Controls, func(c Control) bool { return !c.Held })
}

// FiledUnder is the result's column on the page, and its class in JUnit.
func (r Result) FiledUnder() string { return cmp.Or(r.Column, r.Release) }

// On is what a case ran on, in a word or two.
func (r Result) On() string { return cmp.Or(r.Build, r.FiledUnder()) }

// Name is the spec's name: stable, and free of commas and versions.
func (r Result) Name() string { return SpecName(r.Bug, r.Case) }

// SpecName is what --focus matches.
func SpecName(bug, caseName string) string { return bug + " " + caseName }

// Word is the verdict as people read it. A guard provokes its own symptoms, so it holds or is broken.
func (r Result) Word() string {
	switch {
	case r.FailsControl():
		return "fails a control"
	case r.Guard && r.Verdict == NotReproduced:
		return "holds"
	case r.Guard && r.Verdict == Reproduced:
		return "broken"
	}
	return string(r.Verdict)
}

// RehearsalNote says what a rehearsal is worth and how to test a real build. It is empty for any other result.
func (r Result) RehearsalNote() string {
	const live = "--target live --config FILE"
	switch {
	case !r.Rehearsal || r.Verdict == Skipped:
		return ""
	case r.FaultyComponent == "":
		return "This is a rehearsal against stand-ins: it proves the spec and says nothing about a build. " +
			"To test a build: " + self.Name + " run --focus " + r.Bug + " " + live
	}
	return "This is a rehearsal: a stand-in played " + r.FaultyComponent + ", so it proves the spec and says " +
		"nothing about a build. To test a build: " + self.Name + " run --focus " + r.Bug +
		" --component " + r.FaultyComponent + "=PATH (or " + live + ")"
}
