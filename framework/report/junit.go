package report

import (
	"encoding/xml"
	"os"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// JUnitFile is the name of the JUnit report in a run's folder.
const JUnitFile = "junit_repro.xml"

// SuiteName is fixed, because Sippy filters on it.
const SuiteName = "ocp-repro"

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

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

func (run Run) writeJUnit(path string) error {
	suite := junitSuite{Name: SuiteName}
	for _, r := range run.Results {
		c := junitCase{Name: r.Name(), Class: r.Release, Seconds: r.Seconds, Output: Describe(r)}
		if r.Verdict == verdict.Skipped {
			c.Skipped = &junitMessage{Message: r.Reason}
		} else if r.Outcome.Fails() {
			c.Failure = &junitMessage{Type: string(r.Outcome), Message: outcomeText(r) + ": " + r.Word(), Text: c.Output}
		}
		suite.add(c)
	}
	cleanup := junitCase{Name: "the run leaves nothing behind", Class: SuiteName}
	if len(run.LeftBehind) > 0 {
		cleanup.Failure = &junitMessage{Type: "left-behind", Message: "LEFT BEHIND", Text: strings.Join(run.LeftBehind, "\n")}
	}
	suite.add(cleanup)
	data, err := xml.MarshalIndent(suite, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(xml.Header+string(data)+"\n"), 0o644)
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
