// Package junit gives a run in the JUnit that OpenShift's tools read.
package junit

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/plaintext"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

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

// Marshal gives a run as one suite.
func Marshal(run report.Run) ([]byte, error) {
	suite := junitSuite{Name: SuiteName}
	var unanswered []string
	cause := report.Kind(verdict.Infrastructure)
	for _, r := range run.Results {
		suite.add(caseOf(r))
		if report.KindOf(r) == report.Crashed {
			cause, unanswered = report.Crashed, slices.Insert(unanswered, 0, plaintext.Headline(r))
		} else if r.Outcome == verdict.Infrastructure {
			unanswered = append(unanswered, plaintext.Headline(r))
		}
	}
	if run.AllSkipped() {
		unanswered = append(unanswered, plaintext.AllSkipped)
	}
	suite.add(runCase(conclusiveCase, string(cause), unanswered))
	suite.add(runCase(cleanCase, string(report.LeftBehind), run.Leaks()))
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
		Output:  plaintext.Describe(r) + "  again:    " + r.Command + "\n",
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
		c.Skipped = &junitMessage{Message: plaintext.Shout(string(r.Outcome)) + ": " + plaintext.Unplaced}
	} else if r.Outcome.Fails() {
		firstLine, _, _ := strings.Cut(r.Reason, "\n")
		message := plaintext.Shout(string(report.KindOf(r))) + ": " + plaintext.News(r, firstLine)
		if r.Rehearsal {
			message += " (rehearsal)"
		}
		c.Failure = &junitMessage{Type: string(report.KindOf(r)), Message: message, Text: c.Output}
	}
	return c
}

func runCase(name, kind string, problems []string) junitCase {
	c := junitCase{Name: name, Class: SuiteName}
	if problems != nil {
		c.Failure = &junitMessage{
			Type:    kind,
			Message: plaintext.Shout(kind) + ": " + problems[0],
			Text:    strings.Join(problems, "\n"),
		}
	}
	return c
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
