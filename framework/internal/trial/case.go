// Package trial is a case under way: what its spec and the runner both read and write.
package trial

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// EvidenceTimeout bounds collection after a case, when its own context may have ended.
const EvidenceTimeout = 2 * time.Minute

// Session is the job that a case belongs to.
type Session interface {
	Store(verdict.Result) error
	// ReadLab notes what the lab now says of the topology.
	ReadLab(context.Context) error
	Print(format string, args ...any)
	Placement(caseName string) verdict.Placement
}

// Case is one case under way.
type Case struct {
	Session Session
	Record  bug.Record
	Quick   bool
	// Debugged is set if a debugger may stop the spec or the component.
	Debugged bool
	// Held is set if the user runs the component.
	Held   bool
	Result verdict.Result

	// These are set once the topology is built.
	Env      *topology.Env
	Topology topology.Topology
	Lab      *labinfo.Info // nil on a real hub
	Channel  *labinfo.Client
	Watch    *Watch

	Kept []*evidence.Snapshot
	Seen []byte
	// Acted is set by Once, and unset by the next step.
	Acted                           atomic.Bool
	Judged, JudgedCrash, OtherCrash bool
	// Waited is the shortest window that a shared judge's verdict rests on, or zero.
	Waited time.Duration

	// Subjects names what was judged last.
	Subjects []string
	// Explored is a fault that repro explore adds, or nil.
	Explored *verdict.Fault

	steps  steps
	faults faults
}

// ended carries a finding out of a case that cannot go on.
type ended struct{ verdict.Finding }

// End leaves the steps that Attempt runs.
func End(finding verdict.Finding) { panic(ended{finding}) }

// Must ends the case as inconclusive if err is not nil.
func (c *Case) Must(err error) {
	if err != nil {
		panic(ended{verdict.Unknown("%v", err)})
	}
}

// Skip ends the case because a stated prerequisite, such as an opt-in, is missing.
func (c *Case) Skip(format string, args ...any) {
	panic(ended{verdict.Finding{Verdict: verdict.Skipped, Reason: fmt.Sprintf(format, args...)}})
}

// Attempt gives every way out of steps a finding.
func Attempt(ctx context.Context, steps func() verdict.Finding) (finding verdict.Finding) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case ended:
			finding = cause.Finding
		default:
			finding = verdict.Unknown("the spec panicked: %v\n%s", cause, debug.Stack())
		}
		if ctx.Err() != nil && finding.Verdict != verdict.Skipped {
			finding = verdict.Unknown("interrupted or out of time; %s", finding.Reason)
		}
	}()
	return steps()
}

// Poll is the time between two looks.
func (c *Case) Poll() time.Duration { return c.Env.Config.Timeouts.Poll / 8 }

// LiveWindow is what a real hub's run would watch for.
func (c *Case) LiveWindow() time.Duration {
	return max(config.Defaults(config.TargetLive).Timers.Settle, c.Record.Case(c.Result.Case).Window)
}

// Logf prints a line of progress, after any steps that the spec has announced.
func (c *Case) Logf(format string, args ...any) {
	c.NoteSteps()
	c.Session.Print(format, args...)
}
