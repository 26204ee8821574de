package verification

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/plaintext"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Basis is how a branch's before side was chosen.
type Basis int

const (
	// NoBefore is for a branch on which no commit is known to have the bug.
	NoBefore Basis = iota
	// BeforeItsFix lacks the fix or the backport that the record names.
	BeforeItsFix
	// KnownToHaveIt is an older commit that the record takes to be affected.
	KnownToHaveIt
	// WhereItForked is the commit at which the branch left the line that was fixed later.
	WhereItForked
)

// Seen is what ran of one branch.
type Seen struct {
	Name, Commit  string
	Basis         Basis
	Before, After Side
	// Failure says why a side has no build.
	Failure error
}

// Answer is what a tester is told of a branch.
type Answer string

// The answers.
const (
	Verified   Answer = "verified"
	StillHasIt Answer = "still has it"
	NeverHadIt Answer = "never had it"
	// FailsControl is for a branch on which the symptom went with something that should still work.
	FailsControl Answer = "fails a control"
	NoAnswer     Answer = "no answer"
)

// Branch is the answer for one branch.
type Branch struct {
	Name, Commit string
	Answer       Answer
	// Keys are those of the bug's clones for the branch.
	Keys []string
	// Note is the text to paste if the fix is verified, and otherwise the reason.
	Note string
	Decision
}

func (s Side) all(match func(verdict.Result) bool) bool {
	return len(s.Results) > 0 && !slices.ContainsFunc(s.Results, func(r verdict.Result) bool { return !match(r) })
}

// Clean reports that every run gave a verdict, and none showed the bug.
func (s Side) Clean() bool {
	return s.all(func(r verdict.Result) bool { return r.Verdict == verdict.NotReproduced })
}

// NeverHadIt reports that the build's commits rule the bug out, and that no run has said otherwise.
func (s Side) NeverHadIt() bool { return s.all(verdict.Result.NeverHadIt) }

// DecideBranch answers for a branch. One run that shows the bug on its tip settles it.
func DecideBranch(record bug.Record, caseName string, runs int, seen Seen) Branch {
	b := Branch{
		Name: seen.Name, Commit: seen.Commit, Answer: NoAnswer, Keys: record.KeysOn(seen.Name),
		Decision: Decide(record, caseName, runs, seen.Before, seen.After),
	}
	if seen.Basis == BeforeItsFix && record.BackportsTo(seen.Name) == nil {
		b.Keys = record.Trackers // It has the fix itself.
	}
	shown := slices.IndexFunc(b.After.Results, func(r verdict.Result) bool { return r.Verdict == verdict.Reproduced })
	switch {
	case shown >= 0 && seen.Basis == BeforeItsFix:
		b.Answer, b.Note = StillHasIt, "its fix is incomplete, or undone: "+b.After.Results[shown].Actual
	case shown >= 0:
		b.Answer, b.Note = StillHasIt, "it has no fix on record"
	case slices.ContainsFunc(b.After.Results, verdict.Result.FailsControl):
		b.Answer, b.Note = FailsControl, b.firstObjection("after")
	case seen.Failure != nil:
		b.Note = report.WithoutOutput(seen.Failure.Error())
	case b.After.NeverHadIt():
		b.Answer, b.Note = NeverHadIt, b.After.Results[0].Placed
	case b.Verified():
		b.Answer, b.Note = Verified, b.Comment()
	case !b.After.Clean():
		b.Note = b.firstObjection("after")
	case seen.Basis == NoBefore:
		b.Note = "its tip does not show the bug, and the record names no commit of it that does: use --before REV"
	case seen.Basis == WhereItForked && b.Before.Clean():
		b.Note = "neither its tip nor the commit at which it forked shows the bug"
		// With no commit to bear it out, a slow symptom must have its time.
		if b.LacksTrueTime = !slices.ContainsFunc(b.After.Results, verdict.Result.InTrueTime); !b.LacksTrueTime {
			b.Answer = NeverHadIt
		}
	default:
		b.Note = b.firstObjection("")
	}
	b.Note, _, _ = strings.Cut(b.Note, "\n")
	return b
}

func (d Decision) firstObjection(side string) string {
	i := slices.IndexFunc(d.Objections, func(o Objection) bool { return strings.HasPrefix(o.Text, side) })
	return d.Objections[max(i, 0)].Text
}

// Branches are the answers for one case.
type Branches struct {
	Spec string
	All  []Branch
}

// ExitStatus is 0 only if every branch is known to be free of the bug.
func (all Branches) ExitStatus() int {
	status := report.ExitOK
	for _, b := range all.All {
		switch b.Answer {
		case StillHasIt, FailsControl:
			return report.ExitUnexpected
		case NoAnswer:
			status = report.ExitInconclusive
		}
	}
	return status
}

func (all Branches) rows() [][]string {
	rows := [][]string{{"Branch", "Commit", "Answer", "Tracker", "Text to paste, or the reason"}}
	for _, b := range all.All {
		keys := "-"
		if len(b.Keys) > 0 {
			keys = strings.Join(b.Keys, ", ")
		}
		rows = append(rows,
			[]string{b.Name, fmt.Sprintf("%.12s", b.Commit), string(b.Answer), keys, report.Printable(b.Note)})
	}
	return rows
}

// Summarize prints a line for each branch.
func (all Branches) Summarize(out io.Writer) {
	rows := all.rows()
	for i, heading := range rows[0] {
		rows[0][i] = strings.ToUpper(heading)
	}
	fmt.Fprintf(out, "\n%s\n", all.Spec)
	plaintext.WriteTable(out, "", rows)
}

// WriteMarkdown writes the same as a table, without the folders of this machine. Each text is in a code span, so
// that the table verifies no branch where it is pasted.
func (all Branches) WriteMarkdown(out io.Writer, local ...string) {
	rows := all.rows()
	text := fmt.Sprintf("# %s, by branch\n\n| %s |\n|---|---|---|---|---|\n", all.Spec, strings.Join(rows[0], " | "))
	for _, row := range rows[1:] {
		for _, cell := range row {
			text += "| " + code(cell) + " "
		}
		text += "|\n"
	}
	fmt.Fprint(out, withoutFolders(text, local))
}
