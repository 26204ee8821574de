// Package reporttest makes results for the tests of what presents them.
package reporttest

import (
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Markup is what a condition's message could hold: tags, entities that one more decoding would make tags, and the
// page's own seams.
const Markup = `<img src=x onerror="top.hit=1"> &lt;b&gt;bold&lt;/b&gt; &amp;lt;i&gt; ` +
	`</script><script>top.hit=1</script> <!-- /*script*/ "q" ü`

// Result is one case on a live hub.
func Result(bug, release string, v verdict.Verdict, e verdict.Expectation) verdict.Result {
	return verdict.Result{Bug: bug, Case: "report", Release: release, Repeat: 1, Target: "live", JiraComponent: "Hive",
		Finding:     verdict.Finding{Verdict: v, Expected: "10 workers", Actual: "12 workers", Reason: "because"},
		Expectation: e, Outcome: verdict.ExpectKnown.Outcome(v, ByVersion(e)), Command: "repro run --focus " + bug}
}

// ByVersion places a build as its version does.
func ByVersion(e verdict.Expectation) verdict.Placement {
	return verdict.Placement{Expectation: e, Gone: e == verdict.Fixed}
}

// Run is one on a day of February 2026.
func Run(day int, results ...verdict.Result) report.Run {
	started := time.Date(2026, 2, day, 0, 0, 0, 0, time.UTC)
	return report.Run{SchemaVersion: 1, RunID: started.Format("0102"), StartedAt: started, Results: results}
}

// EveryOutcome is a run with a result of each common kind.
func EveryOutcome() report.Run {
	stopped := Result("stopped", "4.21", verdict.Inconclusive, verdict.Affected)
	stopped.Stage, stopped.Reason = verdict.Provision, Markup+"\x1b\x00"
	return Run(1, Result("known", "4.21", verdict.Reproduced, verdict.Affected), Result("back", "4.22",
		verdict.Reproduced, verdict.Fixed), Result("gone", "4.21", verdict.NotReproduced, verdict.Affected), stopped,
		Result("absent", "4.21", verdict.Skipped, verdict.Affected))
}

// Crash is a case whose component ended.
func Crash(bug, release string) verdict.Result {
	r := Result(bug, release, verdict.Inconclusive, verdict.Affected)
	r.Crashed, r.Stage, r.Reason = true, verdict.Observe, "ingress-operator ended:\npanic: no routers"
	return r
}
