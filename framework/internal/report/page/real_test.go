package page

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

// The runs in testdata are of upstream's builds in the lab, with their paths and logs cut short. Those in history are
// of
// three components, and some of their regressions come from an old build that was given a newer version. As in any
// history that is kept, most are older than the fields about and story. large has a run of Hive and HyperShift, and
// released has two runs that commit 0fbe55c made.

// serveStored gives the URL under which the pages of the stored runs are /history, /released and, in a frame as
// Spyglass has it, /job for the history and /large.
func serveStored(t *testing.T) string {
	history, _ := merge(t, "testdata", "testdata/history")
	released, _ := merge(t, "testdata", "testdata/released")
	large, _ := merge(t, "testdata", "testdata/large")
	pages := map[string][]byte{
		"/history": history.Page, "/released": released.Page, "/job": []byte(inSpyglass(string(history.Page))),
		"/large": []byte(inSpyglass(string(large.Page))),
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
	on("/released", map[string]check{
		"released-versions": checkReleasedResultsAreFiledByVersion,
		"released-story":    checkAReleasedResultsStory,
	})
	on("/large", map[string]check{"whole-story": checkTheWholeStory})
	on("/job", map[string]check{"frame-address": checkTheAddressFollows})
	on("/job", map[string]check{"frame-filter": checkFilter})
	on("/job", map[string]check{"frame-narrow": checkNarrow})
}
