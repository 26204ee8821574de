package extract

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/fixture"
)

const dump = "testdata/dump.yaml"

// taken has a fixture's objects as a run reads them, by their kind and name.
func taken(g Gomega, request Request) (Fixture, map[string]*unstructured.Unstructured) {
	f, err := Read(request)
	g.Expect(err).NotTo(HaveOccurred())
	objects, err := fixture.Render("fixtures.yaml", f.Text, struct{}{})
	g.Expect(objects, err).To(HaveLen(len(f.Taken)))
	byName := map[string]*unstructured.Unstructured{}
	for _, o := range objects {
		byName[o.GetKind()+" "+o.GetName()] = o
	}
	return f, byName
}

func from(path string, objects ...string) Request {
	return Request{Paths: []string{path}, Objects: objects}
}

func piped(text string, objects ...string) Request {
	return Request{Paths: []string{"-"}, Stdin: strings.NewReader(text), Objects: objects}
}

func field(o *unstructured.Unstructured, path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(o.Object, path...)
	return value
}

func TestAnObjectComesWithWhatItOwnsAndNames(t *testing.T) {
	g := NewWithT(t)
	f, objects := taken(g, from(dump, "gateways/main"))
	g.Expect(f.Taken).To(Equal([]string{
		"Namespace shop", "Secret shop/pull", "ConfigMap shop/rules", "Secret shop/ssh", "Gateway shop/main",
		"Job shop/setup", "Service shop/front", "Node worker-0", "Pod shop/setup-x",
	}))
	g.Expect(f.LeftOut).To(ConsistOf(
		"Secret absent: it is named, but was not collected",
		"ValidatingWebhookConfiguration guard: it would change the lab's API server",
		"PodDisruptionBudget shop/front: the lab serves no such kind in policy/v1beta1",
		"Secret shop/pull: the value of data", "Secret shop/ssh: the value of data",
		"Gateway shop/main: its deletion, which the spec has to ask for again",
		"Gateway shop/main: its reference to the owner ConfigMap rules, which would not exist before it",
		"Pod shop/setup-x: spec.priorityClassName, which the lab would refuse",
	))
	g.Expect(f.Kinds.Namespaced).To(ConsistOf(evidence.NewKind("example.com", "v1", "Gateway", "gateways")))
	g.Expect([]string{f.Kind, f.Name}).To(Equal([]string{"Gateway.example.com", "shop/main"}))
	g.Expect(string(f.Text)).NotTo(MatchRegexp(
		`\buid:|resourceVersion|Timestamp|generation:|managedFields|last-applied|clusterIP|nodePort|priority`))
	g.Expect(field(objects["Gateway main"], "status", "observedGeneration")).To(BeEquivalentTo(1))
	g.Expect(field(objects["Gateway main"], "status", "behind", "observedGeneration")).To(BeEquivalentTo(0))
	g.Expect(objects["Pod setup-x"].GetOwnerReferences()).To(ConsistOf(HaveField("Name", "setup")))
	g.Expect(field(objects["ConfigMap rules"], "data", "alert")).To(Equal("{{ $labels.pod }} in {{.Namespace}} {{{"))

	f, _ = taken(g, from(dump, "Pod/shop/setup-x"))
	g.Expect(f.Taken).To(ContainElements("Job shop/setup", "Gateway shop/main"), "its owners")
	g.Expect(f.Taken).NotTo(ContainElement("Service shop/front"), "what else they own")
}

func TestOwnersInACircleCanBeCreated(t *testing.T) {
	const one = "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: a, name: %s, uid: %[1]s, " +
		"ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: %s, uid: %[2]s}]}}"
	g := NewWithT(t)
	list := "apiVersion: v1\nkind: List\nitems:\n- " + fmt.Sprintf(one, "p", "q") + "\n- " + fmt.Sprintf(one, "q", "p")
	f, objects := taken(g, piped(list, "ConfigMap/p"))
	g.Expect(f.Taken).To(Equal([]string{"Namespace a", "ConfigMap a/p", "ConfigMap a/q"}))
	g.Expect(objects["ConfigMap p"].GetOwnerReferences()).To(BeEmpty())
	g.Expect(objects["ConfigMap q"].GetOwnerReferences()).To(HaveLen(1))
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestNoCredentialIsWritten(t *testing.T) {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, _ = writer.Write([]byte("anything"))
	_ = writer.Close()
	const auths = `{"auths": {"r": {"auth": "hidden-auth"}}}`
	secret := `{"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": "a", "name": "%s"},
  "data": {"%s": "%s"}}`
	others := fmt.Sprintf(secret, "named", "blob", encoded("copied-opaque-value")) +
		fmt.Sprintf(secret, "unnamed", "signing-key", encoded("copied-signing-value")) +
		fmt.Sprintf(secret, "login", "password", encoded("quartz"))
	for spec, hidden := range map[string]string{
		`{"env": [{"name": "DB_PASS", "value": "%s"}]}`:                         "hidden-variable",
		`{"args": ["--token", "%s"]}`:                                           "hidden-argument",
		`{"httpProxy": "http://me:%s@proxy:3128"}`:                              "hidden-proxy",
		`{"tls": {"key": "-----BEGIN EC PRIVATE KEY-----\n%s"}}`:                "hidden-key",
		`{"github": {"secret": "%s"}}`:                                          "hidden-hook",
		`{"users": [{"passwordHash": "%s"}]}`:                                   "hidden-hash",
		`{"resources": [{"kind": "Secret", "stringData": {"a": "%s"}}]}`:        "hidden-inside",
		`{"resources": [{"kind": "ConfigMap", "data": {"db.secret": "%s"}}]}`:   "hidden-data",
		`{"resources": [{"kind": "ConfigMap", "binaryData": {"store": "%s"}}]}`: "aGlkZGVu",
		`{"manifest": "kind: Secret\ndata:\n  a: %s"}`:                          "aGlkZGVu",
		`{"source": "data:text/plain;base64,%s"}`:                               encoded(auths),
		`{"source": "data:;base64,%s"}`:                                         encoded(zipped.String()),
		`{"source": "data:,%s"}`:                                                url.PathEscape(auths),
		`{"secretName": "named", "note": "it is %s."}`:                          "copied-opaque-value",
		`{"secretName": "named", "note": "%s"}`:                                 encoded("x copied-opaque-value"),
		`{"note": "it is %s."}`:                                                 "copied-signing-value",
		`{"note": "log in with %s now"}`:                                        "quartz",
	} {
		g := NewWithT(t)
		f, objects := taken(g, piped(others+`{"apiVersion": "example.com/v1", "kind": "Thing", "metadata":
			{"namespace": "a", "name": "quartz-pool"}, "spec": `+fmt.Sprintf(spec, hidden)+`}`, "Thing/quartz-pool"))
		g.Expect(strings.Replace(string(f.Text), "name: quartz-pool", "", 1)).NotTo(Or(ContainSubstring(hidden),
			ContainSubstring("hidden-"), ContainSubstring(encoded("copied-opaque-value"))), "%s", spec)
		g.Expect(f.LeftOut).To(ContainElement(HavePrefix("Thing a/quartz-pool: the value of spec.")), "%s", spec)
		g.Expect(objects).To(HaveKey("Thing quartz-pool"), "a name that has a password's word in it")
	}
}

func TestAnyTextStaysAsItIs(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"{{",
		"}}",
		"{",
		"`",
		"-",
		" ",
		"\n",
		"\r",
		"\t",
		"---",
		"...",
		"kind: A",
		": ",
		"#",
		`"`,
		"'",
		`\`,
		"\x00",
		"\x7f",
		"\u0085",
		"\u2028",
		"\ufeff",
		"é",
		"a",
		"on",
		"No",
		"null",
		"~",
		"4.20",
		"1e3",
		"1:30",
		"2026-01-02",
		"=",
	})
	text := rapid.Map(rapid.SliceOfN(piece, 0, 6), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		spec := rapid.MapOfN(text, text, 1, 10).Draw(t, "spec")
		g, want := NewWithT(t), map[string]any{"count": int64(1 << 60), "share": 0.25, "none": nil}
		for key, value := range spec {
			want[key] = value
		}
		fields, err := json.Marshal(want)
		g.Expect(err).NotTo(HaveOccurred())
		_, objects := taken(g, piped(
			`{"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}, "spec": `+string(fields)+`}`,
			"Thing/a"))
		g.Expect(field(objects["Thing a"], "spec")).To(Equal(want))
	})
}

func TestBadInputIsExplained(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	for _, cluster := range []string{"one", "two"} {
		g.Expect(os.WriteFile(filepath.Join(dir, cluster+".yaml"), []byte("apiVersion: v1\nkind: ConfigMap\n"+
			"metadata: {namespace: a, name: twice, uid: "+cluster+"}\n"), 0o600)).To(Succeed())
	}
	const pod = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a", %s}}`
	for cause, request := range map[string]Request{
		"its metadata is not valid":                     piped(fmt.Sprintf(pod, `"labels": {"tier": 1}`), "Pod/a"),
		"the name of a namespace":                       piped(fmt.Sprintf(pod, `"namespace": "Shop"`), "Pod/a"),
		"needs --object":                                from(dump),
		"write KIND/NAME":                               from(dump, "main"),
		"no such file":                                  from("absent", "Pod/a"),
		"has no objects":                                from(t.TempDir(), "Pod/a"),
		"passed over standard input: it is cut short":   piped(`{"apiVersion": "v1", "kind": "Po`, "Pod/a"),
		"nothing of that kind, only ConfigMap, Gateway": from(dump, "Widget/main"),
		"none of that name, only shop/main":             from(dump, "Gateway/other/main"),
		"one of Secret./other/pull, Secret./shop/pull":  from(dump, "secret/pull"),
		"cannot be a fixture":                           from(dump, "PodDisruptionBudget/front"),
		"the files of one cluster":                      from(dir, "ConfigMap/twice"),
	} {
		g.Expect(Read(request)).Error().To(MatchError(ContainSubstring(cause)))
	}
	g.Expect(Read(piped(fmt.Sprintf(pod, `"uid": "a"}, "spec": {"activeDeadlineSeconds": 80.0`), "Pod/a"))).
		To(HaveField("Text", ContainSubstring("activeDeadlineSeconds: 80\n")))
	g.Expect(Read(from(dump, "Secret./other/pull"))).Error().NotTo(HaveOccurred())
}

func TestADamagedFileIsListedAndTheLayoutGivesThePlural(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	folder := filepath.Join(dir, "namespaces/a/example.com/mice")
	g.Expect(os.MkdirAll(folder, 0o750)).To(Succeed())
	const mouse = "apiVersion: example.com/v1\nkind: Mouse\nmetadata: {namespace: a, name: whole}\n"
	for name, text := range map[string]string{
		"whole.yaml": mouse, "cut.yaml": mouse[:50], "odd.json": `{"metadata": {"name": "a"}}`,
	} {
		g.Expect(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)).To(Succeed())
	}
	f, _ := taken(g, from(dir, "mice/whole"))
	g.Expect(f.Kinds.Namespaced).To(ConsistOf(HaveField("Plural", "mice")))
	g.Expect(f.LeftOut).To(ConsistOf(ContainSubstring("mice/cut.yaml"), ContainSubstring("mice/odd.json")))
}
