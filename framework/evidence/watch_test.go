package evidence_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// recordFrom serves an empty list at version 1, and ends each watch after the event that follows its version.
func recordFrom(t *testing.T, events map[string]string) *evidence.Recorder[corev1.Pod] {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if !r.URL.Query().Has("watch") {
			fmt.Fprint(w, `{"apiVersion": "v1", "kind": "PodList", "metadata": {"resourceVersion": "1"}, "items": []}`)
		} else if event, ok := events[r.URL.Query().Get("resourceVersion")]; ok {
			fmt.Fprintln(w, event)
		} else {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	}))
	t.Cleanup(server.Close)
	recorder, err := evidence.Record[corev1.Pod](t.Context(), dynamic.NewForConfigOrDie(&rest.Config{Host: server.URL}),
		evidence.Query{Kind: evidence.Pods})
	NewWithT(t).Expect(err).To(Succeed())
	return recorder
}

func podEvent(eventType string, version int) string {
	return fmt.Sprintf(`{"type": %q, "object": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a", `+
		`"resourceVersion": "%d"}}}`, eventType, version)
}

func TestAWatchThatTheServerClosesIsResumed(t *testing.T) {
	recorder := recordFrom(t, map[string]string{"1": podEvent("ADDED", 2), "2": podEvent("DELETED", 3)})
	NewWithT(t).Eventually(recorder.Changes, "1m").
		Should(HaveExactElements(HaveField("Deleted", false), HaveField("Deleted", true)))
}

func TestAWatchThatCannotBeResumedIsAnError(t *testing.T) {
	recorder := recordFrom(t, map[string]string{
		"1": podEvent("ADDED", 2),
		"2": `{"type": "ERROR", "object": {"apiVersion": "v1", "kind": "Status", "status": "Failure", ` +
			`"reason": "Expired", "code": 410}}`,
	})
	NewWithT(t).Eventually(func() error { _, err := recorder.Changes(); return err }, "1m").
		Should(MatchError(evidence.ErrWatchLost))
}
