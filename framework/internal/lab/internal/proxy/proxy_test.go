package proxy

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func put(t testing.TB, api kubernetes.Interface, name, value string) error {
	object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: map[string]string{"a.b": value}}
	_, err := api.CoreV1().ConfigMaps("ns").Update(t.Context(), object, metav1.UpdateOptions{})
	return err
}

func TestARequestIsReadAsAnAPIServerReadsIt(t *testing.T) {
	for request, want := range map[string]string{
		"GET /api/v1/namespaces/a/pods/b":                          "get pods a/b",
		"GET /api/v1/pods?watch=true":                              "watch pods ",
		"GET /api/v1/pods?watch=false":                             "list pods ",
		"GET /api/v1/nodes?fieldSelector=metadata.name%3Db":        "list nodes b",
		"PUT /api/v1/namespaces/a/finalize":                        "update namespaces/finalize a/a",
		"PATCH /apis/x.io/v1/namespaces/a/things/b/status":         "patch things/status a/b",
		"DELETE /apis/x.io/v1/namespaces/a/things":                 "deletecollection things a",
		"POST /api/v1/namespaces/a/pods/b/eviction":                "create pods/eviction a/b",
		`POST /api/v1/namespaces/a/pods {"metadata":{"name":"b"}}`: "create pods a/b",
	} {
		parts := append(strings.Fields(request), "")
		c, err := parse(httptest.NewRequest(parts[0], parts[1], strings.NewReader(parts[2])))
		NewWithT(t).Expect(c.answered(200).String(), err).To(Equal(want + " (200)"))
	}
	NewWithT(t).Expect(parse(httptest.NewRequest("GET", "/apis/x.io/v1", nil))).To(BeNil())
}

func TestAWriteInProtobufIsToldByItsFieldsAndKeepsItsUser(t *testing.T) {
	g := NewWithT(t)
	recorder, api, server := proxied(t)
	for _, write := range [][2]string{{"demo", "red"}, {"probe-1", "x"}, {"demo", "blue"}, {"demo", "blue"}} {
		g.Expect(put(t, api, write[0], write[1])).To(Succeed())
	}
	g.Expect(put(t, api, "refused", "some plaid")).NotTo(Succeed())
	g.Expect(server.users).To(Equal(map[string]bool{"Bearer component": true}))
	g.Expect(requestsOf(t, recorder)).To(HaveLen(5))
	told := recorder.Tell(t.Context())
	g.Expect(told.Writes).To(HaveExactElements(
		HaveField("Changes", ConsistOf(verdict.Change{Field: "data[a.b]", To: `"red"`})),
		HaveField("Changes", ConsistOf(verdict.Change{Field: "data[a.b]", From: `"red"`, To: `"blue"`})),
		And(HaveField("Changes", BeEmpty()), HaveField("Kind", "ConfigMap")),
		And(HaveField("Code", 422), HaveField("Refusal", "it may not be map[a.b:some plaid]"))))
	g.Expect(told.Objects).To(ConsistOf(WithTransform(func(o json.RawMessage) string { return string(o) },
		ContainSubstring(`"a.b":"blue"`))))
}

func TestASecretsValuesAppearNowhere(t *testing.T) {
	const value = "plum-tree9"
	g := NewWithT(t)
	recorder, api, _ := proxied(t)
	for _, name := range []string{"login", "refused"} {
		secret := &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{"copy": "pin 12"}},
			Data:       map[string][]byte{"pin": []byte("12"), "word": []byte(value)},
		}
		_, _ = api.CoreV1().Secrets("ns").Update(t.Context(), secret, metav1.UpdateOptions{})
	}
	g.Expect(put(t, api, "copy", "it is "+value)).To(Succeed())
	recorder.Printed([]byte("copied " + value))
	told := recorder.Tell(t.Context())
	g.Expect(told.Writes[0].Changes).To(ContainElement(verdict.Change{Field: "data.word", To: verdict.Hidden}))
	g.Expect(told.Writes[1].Refusal).To(Equal("Invalid"))
	text, err := json.Marshal(told)
	for _, form := range []string{value, base64.StdEncoding.EncodeToString([]byte(value)), "MTI=", "pin 12"} {
		g.Expect(string(text), err).NotTo(ContainSubstring(form))
	}
}

func TestTheStorySaysWhatItLeftOutAndTheRequestsAreWhole(t *testing.T) {
	g, places := NewWithT(t), labinfo.Places{}
	recorder, api, _ := proxied(t)
	for i := range mostWritesOfOne + 3 {
		g.Expect(put(t, api, "loop", fmt.Sprint(i))).To(Succeed())
	}
	g.Expect(recorder.ReadRequests(places)).To(HaveLen(mostWritesOfOne + 3))
	g.Expect(put(t, api, "other", strings.Repeat("a", 999)+"1")).To(Succeed())
	g.Expect(put(t, api, "other", strings.Repeat("a", 999)+"2")).To(Succeed())
	g.Expect(recorder.ReadRequests(places)).To(HaveLen(2))
	told := recorder.Tell(t.Context())
	g.Expect(told.LeftOut).To(ConsistOf("3 more writes to ConfigMap ns/loop are left out."))
	g.Expect(told.Writes).To(HaveLen(mostWritesOfOne + 2))
	g.Expect(told.Writes[mostWritesOfOne+1].Changes[0].To).To(Equal("…" + strings.Repeat("a", contextRunes) + `2"`))
}

func TestAFaultMeetsItsOccurrenceAndNeverTheProbe(t *testing.T) {
	for kind, wantStored := range map[verdict.FaultKind]string{verdict.Fail: "1", verdict.LoseAnswer: "2"} {
		g := NewWithT(t)
		recorder, api, _ := proxied(t)
		g.Expect(recorder.Set(verdict.Fault{Kind: kind, Request: verdict.Request{Kind: "ConfigMap", Occurrence: 2}})).
			To(BeZero())
		g.Expect(put(t, api, "probe-1", "1")).To(Succeed())
		g.Expect(put(t, api, "demo", "1")).To(Succeed())
		g.Expect(recorder.Faults()[0].Fired).To(BeFalse())
		g.Expect(put(t, api, "demo", "2")).To(Or(Satisfy(apierrors.IsInternalError), Satisfy(apierrors.IsTimeout)))
		g.Expect(api.CoreV1().ConfigMaps("ns").Get(t.Context(), "demo", metav1.GetOptions{})).
			To(HaveField("Data", HaveKeyWithValue("a.b", wantStored)))
		g.Expect(put(t, api, "demo", "3")).To(Succeed())
	}
}

func TestAWatchStreamsUnlessItLags(t *testing.T) {
	g := NewWithT(t)
	recorder, api, server := proxied(t)
	events, err := api.CoreV1().ConfigMaps("ns").Watch(t.Context(), metav1.ListOptions{})
	g.Expect(err).To(Succeed())
	defer events.Stop()
	server.events <- "first"
	g.Expect((<-events.ResultChan()).Object).To(HaveField("Name", "first"))

	g.Expect(recorder.Set(verdict.Fault{Kind: verdict.Lag, Request: verdict.Request{Kind: "ConfigMap"}})).To(BeZero())
	server.events <- "second"
	g.Eventually(recorder.Faults, "1m").Should(ConsistOf(HaveField("Fired", true)))
	g.Consistently(events.ResultChan()).ShouldNot(Receive())
	recorder.Release(0)
	g.Expect((<-events.ResultChan()).Object).To(HaveField("Name", "second"))
}

func TestAFaultThatNoRequestCouldMeetIsRefused(t *testing.T) {
	recorder, _, _ := proxied(t)
	for cause, fault := range map[string]verdict.Fault{
		`serves no kind "ConfigMap.x.io"`: {Kind: verdict.Fail, Request: verdict.Request{Kind: "ConfigMap.x.io"}},
		`no subresource "status"`: {
			Kind: verdict.Fail, Request: verdict.Request{Kind: "Secret", Subresource: "status"},
		},
		"has no spoke": {Kind: verdict.Fail, Request: verdict.Request{Kind: "Secret", Spoke: true}},
		"one of update, patch, delete": {
			Kind: verdict.Conflict, Request: verdict.Request{Kind: "Secret", Verb: "create"},
		},
		"a whole kind": {Kind: verdict.Lag, Request: verdict.Request{Kind: "Secret", Name: "a"}},
		"a get changes no Field": {
			Kind: verdict.Fail, Request: verdict.Request{Kind: "Secret", Verb: "get", Field: "a"},
		},
		"without the namespace": {Kind: verdict.Fail, Request: verdict.Request{Kind: "Secret", Name: "a/b"}},
	} {
		NewWithT(t).Expect(recorder.Set(fault)).Error().To(MatchError(ContainSubstring(cause)))
	}
}

// BenchmarkHotLoop gives the memory that is in use after each third of 60,000 writes.
func BenchmarkHotLoop(b *testing.B) {
	for b.Loop() {
		_, api, _ := proxied(b)
		for third := 1; third <= 3; third++ {
			for i := range 20_000 {
				NewWithT(b).Expect(put(b, api, "loop", fmt.Sprint(i))).To(Succeed())
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/(1<<20), fmt.Sprintf("MiB-at-%d", 20_000*third))
		}
	}
}
