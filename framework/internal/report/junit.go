package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// JUnitFile is the name of the JUnit report in a run's folder.
const JUnitFile = "junit_repro.xml"

// SuiteName is fixed, because Sippy filters on it.
const SuiteName = "ocp-repro"

// The two cases that speak of the whole run.
const (
	conclusiveCase = "the run reaches a verdict for every case"
	cleanCase      = "the run leaves nothing behind"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

// junitCase never uses <error>, which OpenShift's tools do not count as a failure.
type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Seconds float64       `xml:"time,attr"`
	Skipped *junitMessage `xml:"skipped"`
	Failure *junitMessage `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (run Run) junit() ([]byte, error) {
	suite := junitSuite{Name: SuiteName}
	var unanswered []string
	cause := kind(verdict.Infrastructure)
	for _, r := range run.Results {
		suite.add(caseOf(r))
		if kindOf(r) == crashed {
			cause, unanswered = crashed, slices.Insert(unanswered, 0, Headline(r))
		} else if r.Outcome == verdict.Infrastructure {
			unanswered = append(unanswered, Headline(r))
		}
	}
	if run.AllSkipped() {
		unanswered = append(unanswered, allSkipped)
	}
	suite.add(runCase(conclusiveCase, string(cause), unanswered))
	suite.add(runCase(cleanCase, string(leftBehind), run.leaks()))
	data, err := xml.MarshalIndent(suite, "", "  ")
	return []byte(xml.Header + string(data) + "\n"), err
}

// caseOf keeps the stream in the class: Sippy knows a test by its name alone, and Spyglass
// would call a pass and a failure in one class a flake.
func caseOf(r verdict.Result) junitCase {
	c := junitCase{
		Name:    r.Name(),
		Class:   r.FiledUnder(),
		Seconds: r.Seconds,
		Output:  Describe(r) + "  again:    " + r.Command + "\n",
	}
	if r.JiraComponent != "" {
		c.Name = fmt.Sprintf("[Jira:%q] %s", r.JiraComponent, c.Name)
	}
	if r.Rehearsal {
		c.Name += " [rehearsal]"
	}
	if r.Verdict == verdict.Skipped {
		c.Skipped = &junitMessage{Message: r.Reason}
	} else if r.Outcome == verdict.NotOnRecord {
		c.Skipped = &junitMessage{Message: shout(string(r.Outcome)) + ": " + Unplaced}
	} else if r.Outcome.Fails() {
		firstLine, _, _ := strings.Cut(r.Reason, "\n")
		message := shout(string(kindOf(r))) + ": " + news(r, firstLine)
		if r.Rehearsal {
			message += " (rehearsal)"
		}
		c.Failure = &junitMessage{Type: string(kindOf(r)), Message: message, Text: c.Output}
	}
	return c
}

func runCase(name, kind string, problems []string) junitCase {
	c := junitCase{Name: name, Class: SuiteName}
	if problems != nil {
		c.Failure = &junitMessage{
			Type:    kind,
			Message: shout(kind) + ": " + problems[0],
			Text:    strings.Join(problems, "\n"),
		}
	}
	return c
}

// news says why a result turns a run red, with as much of its reason as the caller has room for.
func news(r verdict.Result, reason string) (line string) {
	switch r.Outcome {
	case verdict.Infrastructure:
		line = fmt.Sprintf("inconclusive at stage %s: %s", r.Stage, reason)
	case verdict.ApparentlyFixed:
		line = "not reproduced, though on record as affected: verify the fix and update bug.yaml"
	case verdict.ControlFailed:
		line = fmt.Sprintf("the symptom is gone, but it no longer holds that %s: %s", r.Expected, r.Actual)
	case verdict.NotShown:
		line = "not reproduced without the fix, so the spec proves nothing about that fix"
	default:
		line = fmt.Sprintf("%s: expected %s, got %s", r.Word(),
			cmp.Or(r.Expected, "no symptom"), cmp.Or(r.Actual, reason))
	}
	if note := recordNote(r); r.Outcome == verdict.NotFixed && note != "" {
		line += "; " + note
	}
	return line
}

func (s *junitSuite) add(c junitCase) {
	s.Cases = append(s.Cases, c)
	s.Tests++
	if c.Failure != nil {
		s.Failures++
	}
	if c.Skipped != nil {
		s.Skipped++
	}
}
