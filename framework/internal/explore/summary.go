package explore

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Summarize prints the findings and a count of the rest, and returns the exit status.
func Summarize(out io.Writer, dir string, tries []Try, faults int) int {
	counts, findings := map[Outcome]int{}, 0
	var times []time.Duration
	for _, t := range tries {
		if counts[t.Outcome]++; t.Outcome.IsFinding() {
			findings++
			fmt.Fprint(out, report.Printable(describe(t, findings, dir)))
		}
		times = append(times, t.Took)
	}
	fmt.Fprintf(out, "\nFindings: %d. Tried %d of %d faults", findings, len(tries), faults)
	if slices.Sort(times); times != nil {
		fmt.Fprintf(out, ", in a median of %.1fs each", times[len(times)/2].Seconds())
	}
	fmt.Fprintln(out, ".")
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(out, "  %4d  %s\n", counts[outcome], outcome)
	}
	if len(tries) < faults {
		fmt.Fprintln(out, "The others were not tried: a longer --budget reaches them.")
	}
	switch {
	case findings > 0:
		return report.ExitUnexpected
	case faults > 0 && counts[Unchanged] == 0:
		fmt.Fprintln(out, "ERROR: no try gave a verdict, so this shows nothing")
		return report.ExitInconclusive
	}
	return report.ExitOK
}

func describe(t Try, number int, dir string) string {
	what := fmt.Sprintf("%.300s", strings.Join(strings.Fields(cmp.Or(t.Result.Actual, t.Result.Reason)), " "))
	if t.Outcome == OtherVerdict {
		t.Outcome = Outcome(t.Result.Verdict)
	}
	line := fmt.Sprintf("Give bare.Describe the option\n    bare.%s", t.Fault)
	if step := t.Fault.Step; step != (verdict.Step{}) {
		line = fmt.Sprintf("At the start of the step %q, write\n    r.Component.%s", step.Text, t.Fault)
	}
	return fmt.Sprintf("\nFinding %d, confirmed %d times more: %s\n  %s\n  %s\n  Evidence: %s\n", number, confirmations,
		t.Outcome, what, line, filepath.Join(dir, t.Folder, t.Result.Evidence))
}
