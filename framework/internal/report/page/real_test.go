package page

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

// The runs in testdata/history are of upstream's builds of three components, in the lab, with their paths and logs cut
// short. Some regressions come from an old build that was given a newer version. testdata/released has two runs that
// commit 0fbe55c made. Most runs are older than the fields about and stage, as in any history that is kept.

func storedHistory(t testing.TB) (history History) {
	files, err := filepath.Glob(filepath.Join("testdata/history/*", report.ResultsFile))
	must(t, err)
	for _, file := range files {
		run, err := report.Read(file)
		must(t, err)
		history = append(history, run)
	}
	return history
}

// serveStored gives the URL under which the pages of the stored runs are /history, /released and /job, which frames
// the history as Spyglass does.
func serveStored(t *testing.T) string {
	history, _ := merge(t, "testdata", "testdata/history")
	released, _ := merge(t, "testdata", "testdata/released")
	pages := map[string][]byte{
		"/history": history.Page, "/released": released.Page, "/job": []byte(inSpyglass(string(history.Page))),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(pages[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestRealBuildsInChromium(t *testing.T) {
	b, url := openBrowser(t), serveStored(t)
	type check func(*testing.T, *browser)
	on := func(page string, checks map[string]check) {
		b.t = t
		b.visit(url + page)
		b.resize(1200)
		for name, check := range checks {
			t.Run(name, func(t *testing.T) {
				b.t = t
				check(t, b)
			})
		}
	}
	on("/history", map[string]check{
		"versions":     checkEachVersionHasItsColumn,
		"story":        checkTheStory,
		"totals":       checkTotals,
		"inconclusive": checkOnlyOpenDoubtsNeedAttention,
		"cause":        checkCauseAndActual,
		"builds":       checkBuildsAreNamed,
		"links":        checkLinks,
		"attention":    checkEachNewsHasALine,
		"schemes":      checkSchemes,
	})
	on("/history", map[string]check{"filter": checkFilter})
	on("/released", map[string]check{"released-versions": checkReleasedResultsAreFiledByVersion})
	on("/job", map[string]check{"frame-address": checkTheAddressFollows})
	on("/job", map[string]check{"frame-filter": checkFilter})
	on("/job", map[string]check{"frame-narrow": checkNarrow})
}
