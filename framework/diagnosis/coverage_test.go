package diagnosis

import (
	"context"
	"testing"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// oneNamespace covers only the namespace that it names.
type oneNamespace string

func (oneNamespace) Collect(context.Context, ...evidence.Query) *evidence.Snapshot {
	return evidence.NewSnapshot("c", time.Time{})
}
func (n oneNamespace) Covers(q evidence.Query) bool { return q.Namespace == string(n) }
func (oneNamespace) Dated() bool                    { return true }

func TestAnAbsentRestsOnWhatItsJudgeCollected(t *testing.T) {
	absent := Found(Absent, "None.")
	for name, c := range map[string]struct {
		asked   string
		finding Finding
		want    Status
	}{
		"a covered namespace":        {"shop", absent, Absent},
		"all namespaces":             {"", absent, Unknown},
		"narrowed to a covered one":  {"", absent.RestingOn(evidence.In("shop", evidence.Pods)...), Absent},
		"resting on another":         {"shop", absent.RestingOn(evidence.In("bank", evidence.Pods)...), Unknown},
		"resting on what is at hand": {"", absent.RestingOn(), Absent},
		"a symptom":                  {"", Found(Present, "One."), Present},
	} {
		judge := &Diagnoser{diagnose: func(ctx context.Context, e Evidence) []Finding {
			e.Collect(ctx, evidence.In(c.asked, evidence.Pods)...)
			return []Finding{c.finding}
		}}
		got := Run(t.Context(), []*Diagnoser{judge}, []Evidence{{Cluster: oneNamespace("shop")}})[0]
		if got.Status != c.want || (got.Status == Unknown) != (got.Collect != nil) {
			t.Errorf("%s: got %+v, want %s", name, got, c.want)
		}
	}
}
