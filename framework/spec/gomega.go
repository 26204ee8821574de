package spec

import (
	"context"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/onsi/gomega"
	"github.com/onsi/gomega/format"
	"github.com/onsi/gomega/matchers"
	"github.com/onsi/gomega/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/internal/subject"
	"github.com/ocp-repro/ocp-repro/framework/internal/trial"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/wait"
	"github.com/ocp-repro/ocp-repro/internal/redact"
)

func init() {
	// A result has room for what differs, not for whole objects.
	format.TruncatedDiff = false // Its excerpts of two texts need lines of their own, and a result has one.
	format.RegisterCustomFormatter(func(value any) (string, bool) {
		if reflected := reflect.ValueOf(value); reflected.Kind() == reflect.Pointer && reflected.IsNil() {
			return "", false
		}
		switch value := value.(type) {
		case client.Object:
			return path.Join(value.GetNamespace(), value.GetName()), true
		case Request:
			return value.String(), true
		}
		return "", false
	})
}

// useGomega makes Expect and Eventually the case's: a failure ends it as inconclusive, and a wait has its times, ends
// with its context and says what it sees.
func (r *Run) useGomega(ctx context.Context) {
	g := gomega.NewGomega(func(message string, _ ...int) { trial.End(verdict.Unknown("%s", message)) })
	g.SetDefaultEventuallyTimeout(r.Timeouts.Rollout)
	g.SetDefaultEventuallyPollingInterval(r.trial.Poll())
	g.SetDefaultConsistentlyDuration(r.Timers.Settle)
	g.SetDefaultConsistentlyPollingInterval(r.trial.Poll())
	g.(interface{ EnforceDefaultTimeoutsWhenUsingContexts() }).EnforceDefaultTimeoutsWhenUsingContexts()
	gomega.Default = caseGomega{g, ctx}
}

type caseGomega struct {
	gomega.Gomega
	ctx context.Context
}

// Inner is how Gomega's own functions find their settings.
func (g caseGomega) Inner() gomega.Gomega { return g.Gomega }

func (g caseGomega) Eventually(actualOrCtx any, args ...any) types.AsyncAssertion {
	return g.bound(g.Gomega.Eventually(actualOrCtx, args...), actualOrCtx)
}

func (g caseGomega) Consistently(actualOrCtx any, args ...any) types.AsyncAssertion {
	return g.bound(g.Gomega.Consistently(actualOrCtx, args...), actualOrCtx)
}

func (g caseGomega) bound(assertion types.AsyncAssertion, first any) types.AsyncAssertion {
	spoken := spokenWait{assertion, g.ctx, &[]string{}}
	if _, hasContext := first.(context.Context); !hasContext {
		spoken.AsyncAssertion = assertion.WithContext(subject.Naming(g.ctx, spoken.subjects))
	}
	return spoken
}

type spokenWait struct {
	types.AsyncAssertion
	ctx context.Context
	// subjects names what has been read.
	subjects *[]string
}

func (w spokenWait) Should(matcher types.GomegaMatcher, description ...any) bool {
	_, file, line, _ := runtime.Caller(1)
	spoken := &spokenMatcher{GomegaMatcher: matcher, wait: w, where: fmt.Sprint(path.Base(file), ":", line)}
	return w.AsyncAssertion.Should(spoken, description...)
}

// spokenMatcher logs why it does not match whenever that changes.
type spokenMatcher struct {
	types.GomegaMatcher
	wait        spokenWait
	where, last string
}

func (m *spokenMatcher) Match(actual any) (bool, error) {
	learnSecrets(actual)
	matches, err := m.GomegaMatcher.Match(actual)
	if isMistake(err) {
		return false, gomega.StopTrying(err.Error())
	}
	if !matches && err == nil {
		if why := brief(whyNot(m.GomegaMatcher, actual)); why != m.last {
			m.last = why
			parts := slices.Concat([]string{m.where}, *m.wait.subjects, []string{why})
			wait.Logf(m.wait.ctx, "waiting at %s", strings.Join(parts, ": "))
		}
	}
	return matches, err
}

// isMistake reports an error of a matcher that no waiting can mend.
func isMistake(err error) bool {
	return err != nil && strings.Contains(err.Error(), "could not find field")
}

// goType is how Gomega introduces a value, as in <[]string | len:1, cap:1>:
var goType = regexp.MustCompile(`<[^<>\n]+>: `)

// whyNot is a failure's message for a reader of results. Or would print the insides of its matchers.
func whyNot(matcher types.GomegaMatcher, actual any) string {
	either, ok := matcher.(*matchers.OrMatcher)
	if !ok {
		return goType.ReplaceAllString(matcher.FailureMessage(actual), "")
	}
	var all []string
	for _, each := range either.Matchers {
		all = append(all, whyNot(each, actual))
	}
	return strings.Join(all, "; ")
}

// brief puts a matcher's message on one short line.
func brief(message string) string {
	const most = 300
	if message = strings.Join(strings.Fields(redact.Text(message)), " "); utf8.RuneCountInString(message) > most {
		return fmt.Sprintf("%.*s…", most, message)
	}
	return message
}
