package acceptance_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

// serve answers lists from the world, four objects a page, and fails the test on any other request.
func (w *world) serve(t *testing.T, forbidden ...evidence.Kind) (kubeconfig string) {
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || r.URL.Query().Has("watch") || strings.Contains(r.URL.Path, "secrets") {
			t.Errorf("diagnose asked for %s %s", r.Method, r.URL)
		}
		i := slices.IndexFunc(w.kinds, func(k evidence.Kind) bool {
			return path.Base(r.URL.Path) == k.Plural && strings.Contains(r.URL.Path, "/"+k.GroupVersion().String()+"/")
		})
		switch reply.Header().Set("Content-Type", "application/json"); {
		case r.URL.Path == "/apis" || r.URL.Path == "/api":
			fmt.Fprint(reply, `{"versions": ["v1"]}`)
		case i < 0:
			http.NotFound(reply, r)
		case slices.Contains(forbidden, w.kinds[i]):
			http.Error(reply, "forbidden to this user", http.StatusForbidden)
		default:
			page := &unstructured.UnstructuredList{}
			page.SetGroupVersionKind(schema.GroupVersionKind{Version: "v1", Kind: "List"})
			for _, object := range w.objects[w.kinds[i]] {
				if strings.Contains(r.URL.Path, "/namespaces/"+object.GetNamespace()+"/") ||
					!strings.Contains(r.URL.Path, "/namespaces/") {
					page.Items = append(page.Items, *object)
				}
			}
			token := r.URL.Query().Get("continue")
			if page.Items = page.Items[len(token):]; len(page.Items) > 4 {
				page.Items = page.Items[:4]
				page.SetContinue(token + "next")
			}
			_ = json.NewEncoder(reply).Encode(page)
		}
	}))
	t.Cleanup(server.Close)
	return kubeconfigFor(t, server.URL)
}

func kubeconfigFor(t *testing.T, url string) string {
	return writeFile(t, "kubeconfig",
		"{current-context: a, contexts: [{name: a, context: {cluster: a}}], clusters: [{name: a, "+
			"cluster: {server: %q}}]}", url)
}

func TestDiagnoseALiveCluster(t *testing.T) {
	t.Parallel()
	w := stuckPool("c", poolShape{})
	diagnose(t, "--kubeconfig", w.serve(t)).says(t, autoscalerBug, "hold 9 of its nodes", present).
		says(t, workerLoopBug, "hosts no clusters", absent)
	for _, kind := range []evidence.Kind{evidence.MachineSets, evidence.Pods} {
		d := diagnose(t, "--kubeconfig", w.serve(t, kind)).
			says(t, autoscalerBug, "forbidden", unknown)
		if d.ExitStatus() != report.ExitInconclusive {
			t.Errorf("forbidden %s exit %d", kind, d.ExitStatus())
		}
	}
	stranger := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
		http.Error(reply, string(metav1.StatusReasonUnauthorized), http.StatusUnauthorized)
	}))
	defer stranger.Close()
	repro(t, "diagnose", "--kubeconfig", kubeconfigFor(t, stranger.URL)).
		exits(t, report.ExitInconclusive, "credentials")
	website := httptest.NewServer(http.NotFoundHandler())
	defer website.Close()
	repro(t, "diagnose", "--kubeconfig", kubeconfigFor(t, website.URL)).exits(t, report.ExitInconclusive, website.URL)
}

func TestDiagnoseAsksAWSOnlyWhenTold(t *testing.T) {
	var asked atomic.Int32
	ec2 := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		if asked.Add(1); r.FormValue("Action") != "DescribeInstances" ||
			!strings.Contains(r.Header.Get("Authorization"), "/us-east-1/") {
			t.Errorf("diagnose asked for %v", r.Form)
		}
		fmt.Fprint(reply,
			`<DescribeInstancesResponse><reservationSet><item><instancesSet><item><instanceId>i-c-hosted</instanceId>
			<instanceState><name>terminated</name></instanceState>`+
				`<stateReason><code>Client.InternalError</code></stateReason>
			</item></instancesSet></item></reservationSet></DescribeInstancesResponse>`)
	}))
	defer ec2.Close()
	dump := newWorld("c").hosted(hostedShape{joining: time.Hour}).mustGather(t, t.TempDir())
	if diagnose(t, dump, "--aws-endpoint", ec2.URL).
		says(t, workerLoopBug, "Data plane: join", present); asked.Load() > 0 {
		t.Error("AWS was asked unbidden")
	}
	diagnose(t, dump, "--aws-endpoint", ec2.URL, "--ask-aws").
		says(t, workerLoopBug, "KMS key of its EBS volume", present)
}

func TestDiagnoseTheLabsHub(t *testing.T) {
	t.Parallel()
	d := diagnose(t, "--config", sharedLab(t).configFile, "--focus", "autoscaler|router")
	d.says(t, autoscalerBug, "No MachineSet is autoscaled", absent).says(t, routerBug, "", absent)
}

func TestDiagnoseTheLabsEvidence(t *testing.T) {
	t.Parallel()
	for bug, roots := range map[string]map[string]diagnosis.Status{
		autoscalerBug: {"report": present, "workaround": absent},
		routerBug:     {"report": present, "workaround": absent},
		agentBug:      {"report": present, "workaround": absent},
		workerLoopBug: {"*/symptom": present, "*/hub": absent},
	} {
		t.Run(bug, func(t *testing.T) {
			t.Parallel()
			run := rehearsal(t, bug).exits(t, report.ExitOK)
			for pattern, want := range roots {
				dirs, _ := filepath.Glob(filepath.Join(run.artifacts, "evidence", bug, "*", pattern))
				if dirs == nil {
					t.Errorf("no evidence matches %s", pattern)
				}
				for _, dir := range dirs {
					// The most urgent finding comes first. The agents' empty lists of pods must not clear the hub's
					// routers.
					d := diagnose(t, dir)
					if d.statuses(bug)[0] != want ||
						slices.Contains(d.statuses(routerBug), absent) && bug == agentBug || d.PassedOver != nil {
						t.Errorf("want %s from %s:\n%s%v", want, dir, d.Text(), d.PassedOver)
					} else if slices.ContainsFunc(d.Findings,
						func(f diagnosis.Finding) bool { return f.Bug == bug && f.NotCovered }) {
						t.Errorf("the hub in %s does not know its own guest:\n%s", dir, d.Text())
					}
				}
			}
			all := diagnose(t, run.artifacts)
			if !slices.Contains(all.statuses(bug), present) || !slices.Contains(all.statuses(bug), absent) {
				t.Errorf("the whole folder must keep its cases apart:\n%s", all.Text())
			}
		})
	}
}
