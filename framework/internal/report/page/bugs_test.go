package page

import (
	"testing"

	. "github.com/ocp-repro/ocp-repro/framework/internal/report/reporttest"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestOnlyWhatHasAKnownHomeIsLinked(t *testing.T) {
	entry := entryOf(verdict.Result{About: &verdict.About{
		Trackers:   []string{"https://bugs.invalid/7", "ticket 7"},
		Repository: "lab.invalid/widgets", Fix: verdict.Mend{Commit: "0123456789abc"},
		Spec: "github.com/acme/bugs/v2/reproducers/stale",
	}})
	equal(t, append(entry.Trackers, entry.Fix, entry.Spec), []link{
		{"https://bugs.invalid/7", "https://bugs.invalid/7"}, {"ticket 7", ""}, {"012345678", ""},
		{"github.com/acme/bugs/v2/reproducers/stale", "https://github.com/acme/bugs/tree/HEAD/reproducers/stale"},
	})
}

func TestABugHasTheLinksOfItsNewestResultThatHasAny(t *testing.T) {
	var history History
	for day, pull := range []int{1, 2, 0} {
		r := Result("bug", []string{"4.22", "4.20", "4.21"}[day], verdict.Reproduced, verdict.Affected)
		if pull > 0 {
			r.About = &verdict.About{Fix: verdict.Mend{Pull: pull}}
		}
		history = append(history, Run(day, r))
	}
	equal(t, []string{history.matrix().Bugs["bug"].Fix.Text}, []string{"#2"})
}
