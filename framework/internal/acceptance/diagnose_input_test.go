package acceptance_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// savedForms are what editors and shells make of a file.
var savedForms = map[string]func([]byte) []byte{
	"CRLF":  crlf,
	"a BOM": func(text []byte) []byte { return append([]byte("\ufeff"), text...) },
	"PowerShell's UTF-16": func(text []byte) []byte {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf(text))
		return encoded
	},
	"several documents": func(text []byte) []byte {
		return fmt.Appendf(nil, "# saved\n---\n%s\n---\n# the end\n---\n", text)
	},
}

func crlf(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")) }

func TestSavedFilesGiveTheSameFindings(t *testing.T) {
	w := stuckPool("c", poolShape{}).ingress(ingressShape{})
	list := w.list(t, w.kinds...)
	want := diagnose(t, save(t, filepath.Join(t.TempDir(), "clean.yaml"), list)).says(t, autoscalerBug, "", present).
		says(t, routerBug, "", present).gist()
	var indented bytes.Buffer
	compact, err := yaml.YAMLToJSON(list)
	must(t, err)
	must(t, json.Indent(&indented, compact, "", "    "))
	var appended, objects []byte
	for _, kind := range w.kinds {
		appended = append(appended, w.list(t, kind)...)
		for _, object := range w.objects[kind] {
			text, err := yaml.Marshal(object)
			must(t, err)
			objects = fmt.Appendf(objects, "---\n%s", text)
		}
	}
	reindented := strings.NewReplacer("\n- ", "\n  - ", "\n  ", "\n    ").Replace(string(list))
	for shape, text := range map[string][]byte{
		"a list": list, "JSON": indented.Bytes(), "appended lists": appended, "one object a document": objects,
		"indented items": []byte(reindented),
	} {
		for form, saveAs := range savedForms {
			got := diagnose(t, save(t, filepath.Join(t.TempDir(), "saved.txt"), saveAs(text)))
			if got.gist() != want || got.PassedOver != nil {
				t.Errorf("%s with %s: got\n%s%v\nwant\n%s", shape, form, got.gist(), got.PassedOver, want)
			}
		}
	}
}

func TestSavedSettingsGiveTheSameRun(t *testing.T) {
	t.Parallel()
	inventory, err := os.ReadFile(filepath.Join(checkout, "manifests/hypershift/agent/inventory.yaml"))
	must(t, err)
	dryRun := func(saveAs func([]byte) []byte) string {
		dir := t.TempDir()
		save(t, filepath.Join(dir, "hosts.yaml"),
			saveAs(bytes.ReplaceAll(inventory, []byte("host-3"), []byte("saved-host"))))
		save(t, filepath.Join(dir, "hub.yaml"),
			saveAs([]byte("runID: same\nrelease: 4.20\nagent:\n  inventory: hosts.yaml\n  wipeHosts: true\n")))
		return command(dir, "run", "--focus", agentBug, "--config", "hub.yaml", "--dry-run").start(t).
			exits(t, 0, "saved-host", "4.20").output()
	}
	want := dryRun(bytes.Clone)
	for form, saveAs := range savedForms {
		if got := dryRun(saveAs); got != want {
			t.Errorf("with %s: got\n%s\nwant\n%s", form, got, want)
		}
	}
}

// inEveryArchiveForm packs with the usual tools, and requires the findings of the folder itself.
func inEveryArchiveForm(t *testing.T, dir string) diagnosed {
	want := diagnose(t, dir)
	for name, pack := range map[string]string{
		"a.tar": `tar -cf "$0" .`, "a.tar.gz": `tar -czf "$0" .`, "a.tar.xz": `tar -cf - . | xz -0 > "$0"`,
		"a.zip":      `zip -qr "$0" .`,
		"misnamed":   `tar -czf "$0" .`,
		"nested.tgz": `zip -qr "$0.zip" . && tar -czf "$0" -C "$(dirname "$0")" nested.tgz.zip`,
	} {
		t.Run(name, func(t *testing.T) {
			archive := filepath.Join(t.TempDir(), name)
			cmd := exec.Command("sh", "-c", pack, archive)
			cmd.Dir = dir
			if out, err := cmd.CombinedOutput(); bytes.Contains(out, []byte("not found")) {
				t.Skipf("%s", out)
			} else if err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			got := diagnose(t, archive)
			if got.gist() != want.gist() || got.PassedOver != nil || !got.Clusters[0].At.Equal(want.Clusters[0].At) {
				t.Errorf("got\n%s%v\nwant\n%s", got.gist(), got.PassedOver, want.gist())
			}
		})
	}
	return want
}

func TestArchivesAtAnyDepth(t *testing.T) {
	top := t.TempDir()
	root := stuckPool("c", poolShape{}).
		mustGather(t, filepath.Join(top, "case 1/namespaces/must-gather.local.1", strings.Repeat("quay-io-", 20)))
	// None of these is evidence, and none is worth a warning.
	for _, name := range []string{
		"namespaces/shop/core/._pods.yaml", "namespaces/shop/core/secrets.yaml", "audit_logs/audit.log.gz",
		"etcd_info/member_list.json", "insights-data/a.tar.gz",
	} {
		save(t, filepath.Join(root, name), []byte("\x1f\x8b broken"))
	}
	inEveryArchiveForm(t, top).says(t, autoscalerBug, "as of 2024-03-01T12:00:00Z", present)
}

func TestTheRealMustGatherHasNoBug(t *testing.T) {
	d := inEveryArchiveForm(t, contractData(t, "must-gather")).
		says(t, autoscalerBug, "as of 2021-08-03T10:13:47Z", absent).says(t, routerBug, "anti-affinity", absent)
	if d.ExitStatus() != 0 || d.PassedOver != nil {
		t.Errorf("exit status %d, passed over %v:\n%s", d.ExitStatus(), d.PassedOver, d.Text())
	}
}

func (d diagnosed) hasClusters(t testing.TB, want int) diagnosed {
	t.Helper()
	if len(d.Clusters) != want {
		t.Errorf("want %d clusters:\n%s", want, d.Text())
	}
	return d
}

func TestClustersAreKeptApart(t *testing.T) {
	hub := func() *world { return newWorld("hub").hosted(hostedShape{joining: time.Hour}) }
	guest := newWorld("guest").ingress(ingressShape{})
	t.Run("a dump with its guest and a copy of itself", func(t *testing.T) {
		dump := hub().ingress(ingressShape{nodes: []int{0}}).
			without(evidence.Infrastructures).
			mustGather(t, t.TempDir())
		guest.without(evidence.Infrastructures).mustGather(t, filepath.Join(dump, "hostedcluster-a"))
		archive, err := exec.Command("tar", "-C", dump, "-cz", ".").Output()
		must(t, err)
		save(t, filepath.Join(dump, "hypershift-dump.tar.gz"), archive)
		diagnose(t, dump).hasClusters(t, 2).says(t, routerBug, "hostedcluster-a", present, absent).
			says(t, workerLoopBug, "", present)
	})
	t.Run("a hub's file beside a guest's", func(t *testing.T) {
		dir := t.TempDir()
		save(t, filepath.Join(dir, "a.yaml"), hub().list(t, hub().kinds...))
		save(t, filepath.Join(dir, "b.yaml"), guest.list(t, guest.kinds...))
		diagnose(t, dir).hasClusters(t, 2).says(t, routerBug, "", present).says(t, workerLoopBug, "", present)
	})
	t.Run("two clusters whose objects have the same names", func(t *testing.T) {
		other := stuckPool("c", poolShape{daemons: "1Gi"})
		for _, objects := range other.objects {
			for _, object := range objects {
				object.SetUID(object.GetUID() + "-other")
			}
		}
		a, b := stuckPool("c", poolShape{}).mustGather(t, t.TempDir()), other.mustGather(t, t.TempDir())
		diagnose(t, a, b).hasClusters(t, 2).says(t, autoscalerBug, "", present, absent)
		stray := writeFile(t, "machinepools.yaml", "apiVersion: v1\nitems: []\nkind: List\n")
		d := diagnose(t, a, b, stray)
		if !slices.ContainsFunc(d.PassedOver, func(p diagnosis.PassedOver) bool { return p.Path == stray }) {
			t.Errorf("a file that fits both was placed:\n%s", d.Text())
		}
	})
	t.Run("a dump of one of two agent clusters", func(t *testing.T) {
		w := newWorld("c").site(siteShape{})
		w.objects[evidence.HostedClusters] = w.objects[evidence.HostedClusters][:1]
		w.objects[evidence.NodePools] = w.objects[evidence.NodePools][:1]
		dump := w.mustGather(t, t.TempDir())
		must(t, os.RemoveAll(filepath.Join(dump, "namespaces/clusters-c-west")))
		if d := diagnose(t, dump).says(t, agentBug, "c-west took it", present); strings.Contains(d.Text(), "stale") {
			t.Errorf("AgentMachines that were not dumped passed for gone:\n%s", d.Text())
		}
	})
	t.Run("an inspection and a saved reply of EC2 complete a dump", func(t *testing.T) {
		dump := hub().without(evidence.Deployments).mustGather(t, t.TempDir())
		diagnose(t, dump).says(t, workerLoopBug, "aws ec2 describe-instances", present)
		inspection := (&world{"hub", []evidence.Kind{evidence.Deployments}, hub().objects}).mustGather(t, t.TempDir())
		instances := writeFile(t, "ec2.json",
			`{"Reservations": [{"Instances": [{"InstanceId": "i-hub-hosted", "State": {"Name": "terminated"}, `+
				`"StateReason": {"Code": "Client.VolumeLimitExceeded"}}]}]}`)
		diagnose(t, dump, inspection).hasClusters(t, 1).says(t, workerLoopBug, "Data plane: join", present)
		diagnose(t, dump, inspection, instances).says(t, workerLoopBug, "EBS quota", present)
	})
}

func TestALaterCollectionWins(t *testing.T) {
	earlier := newWorld("c").ingress(ingressShape{nodes: []int{0, 1, 1}}).mustGather(t, t.TempDir())
	w := newWorld("c").ingress(ingressShape{nodes: []int{0, 1}, topology: "HighlyAvailable"})
	for _, kind := range []evidence.Kind{evidence.Infrastructures, evidence.Deployments} {
		w.objects[kind][0].SetResourceVersion("1000")
	}
	later := w.mustGather(t, t.TempDir())
	must(t, os.WriteFile(filepath.Join(later, "timestamp"), []byte("2024-03-01 13:10:00.5 +0100 CET m=+0.4\n"), 0o644))
	diagnose(t, later, earlier).hasClusters(t, 1).says(t, routerBug, "as of 2024-03-01T12:10:00Z", absent)
}
