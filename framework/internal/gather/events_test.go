package gather

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

const (
	eventFields = `metadata: {name: a, namespace: one}, reason: Evicted, action: Evict, related: {name: b},
		eventTime: "2024-03-01T11:00:00.000000Z", series: {count: 2, lastObservedTime: "2024-03-01T12:00:00.000000Z"}, `
	coreEvent = eventFields + `message: gone, involvedObject: {name: c}, reportingComponent: d, source: {host: e},
		count: 3, firstTimestamp: "2024-03-01T10:00:00Z", lastTimestamp: "2024-03-01T10:30:00Z"`
	newerEvent = eventFields + `note: gone, regarding: {name: c}, reportingController: d, deprecatedSource: {host: e},
		deprecatedCount: 3, deprecatedFirstTimestamp: "2024-03-01T10:00:00Z",
		deprecatedLastTimestamp: "2024-03-01T10:30:00Z"`
)

func jsonOf(format string, args ...any) []byte {
	return must(yaml.YAMLToJSON(fmt.Appendf(nil, format, args...)))
}

func hasEvents(t *testing.T, cluster diagnosis.Cluster, count int) {
	t.Helper()
	want := jsonOf("{apiVersion: v1, kind: Event, %s}", coreEvent)
	query := evidence.Query{Kind: evidence.Events, Namespace: "one"}
	got, err := evidence.List[json.RawMessage](cluster.Collect(t.Context(), query), evidence.Events)
	if err != nil || len(got) != count || !cluster.Covers(query) {
		t.Fatalf("got %s and %v, want all of %d", got, err, count)
	}
	for _, event := range got {
		if !reflect.DeepEqual(exactly(event), exactly(want)) {
			t.Errorf("got %s, want %s", event, want)
		}
	}
}

func TestBothFormsOfAnEventAreOne(t *testing.T) {
	const typed = "{apiVersion: events.k8s.io/%s, kind: EventList, items: [%s]}"
	list, empty := jsonOf(typed, "v1", "{"+newerEvent+"}"), jsonOf(typed, "v1", "")
	for name, c := range map[string]struct {
		data  []byte
		count int
	}{
		"the API server's list": {list, 1},
		"the beta version":      {jsonOf(typed, "v1beta1", "{"+newerEvent+"}"), 1},
		"both forms in one list": {jsonOf("{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Event, %s}, "+
			"{apiVersion: events.k8s.io/v1, kind: Event, %s}]}", coreEvent, newerEvent), 1},
		"an inspection":             {tarred(list, "mg/namespaces/one/events.k8s.io/events.yaml"), 1},
		"an inspection's empty one": {tarred(empty, "mg/namespaces/one/events.k8s.io/events.yaml"), 0},
		"an empty file's name":      {tarred(empty, "events.events.k8s.io.yaml"), 0},
	} {
		t.Run(name, func(t *testing.T) {
			result := must(Read(Request{Paths: []string{Stdin}, Stdin: bytes.NewReader(c.data),
				Kinds: []evidence.Kind{evidence.Events}, Limits: smallLimits}))
			if len(result.Clusters) != 1 || result.PassedOver != nil {
				t.Fatalf("got %+v", result)
			}
			hasEvents(t, result.Clusters[0], c.count)
		})
	}
}

func TestALiveClusterGivesEventsInTheFormThatIsAllowed(t *testing.T) {
	for _, served := range []bool{true, false} {
		server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
			switch reply.Header().Set("Content-Type", "application/json"); {
			case r.URL.Path == "/api" || r.URL.Path == "/apis":
				fmt.Fprint(reply, `{"versions": ["v1"]}`)
			case !strings.HasPrefix(r.URL.Path, "/apis/events.k8s.io/v1/"):
				http.Error(reply, "forbidden", http.StatusForbidden)
			case served:
				must(reply.Write(jsonOf("{apiVersion: events.k8s.io/v1, kind: EventList, items: [{%s}]}", newerEvent)))
			default:
				http.NotFound(reply, r)
			}
		}))
		t.Cleanup(server.Close)
		live, all := must(Dial(&rest.Config{Host: server.URL})), evidence.Query{Kind: evidence.Events}
		if served {
			hasEvents(t, live, 1)
		} else if live.Collect(t.Context(), all).Err() == nil || live.Covers(all) {
			t.Error("forbidden events passed for none")
		}
	}
}
