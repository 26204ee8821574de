package nodesizing

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

const (
	scriptFile   = "common/_base/files/kubelet-auto-sizing.yaml"
	settingsName = "/_base/files/kubelet-auto-node-sizing-enabled.yaml"
	fixedSizes   = "\nSYSTEM_RESERVED_MEMORY=700Mi\nSYSTEM_RESERVED_CPU=300m"

	// quarter reserves a quarter of the node when sizing is on. It stops if its output was not moved.
	quarter = `set -e
out=${OUT:-/etc/node-sizing.env}
case $out in /*) exit 9;; esac
memory=$2 cpu=$3
if [ "$1" = true ]; then
  memory=$(free -g | awk '/^Mem:/{print $2 * 256}')Mi cpu=$(($(getconf _NPROCESSORS_ONLN) * 250))m
fi
printf 'SYSTEM_RESERVED_MEMORY=%s\nSYSTEM_RESERVED_CPU=%s\n' $memory $cpu >$out`
)

func templatesOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := fstest.MapFS{}
	for name, content := range files {
		folder[name] = &fstest.MapFile{
			Data: []byte("contents:\n  inline: |\n    " + strings.ReplaceAll(content, "\n", "\n    ")),
		}
	}
	dir := filepath.Join(t.TempDir(), "my templates [1]")
	NewWithT(t).Expect(os.CopyFS(dir, folder)).To(Succeed())
	return dir
}

func reserve(t *testing.T, templates, memory string, cpus int64, topology configv1.TopologyMode) (string, error) {
	t.Helper()
	reserved, err := Reservation(t.Context(), templates,
		Node{Memory: resource.MustParse(memory), CPUs: cpus, Topology: topology})
	return reserved.Memory.String() + " " + reserved.CPU.String(), err
}

func TestTheScriptSeesTheNodeAndItsOwnDefaults(t *testing.T) {
	g := NewWithT(t)
	files := map[string]string{
		scriptFile: quarter,
		"common" + settingsName: `NODE_SIZING_ENABLED={{ne .Infra.Status.ControlPlaneTopology "External"}}` +
			fixedSizes,
		"master/00-master" + settingsName: "NODE_SIZING_ENABLED=false" + fixedSizes,
	}
	templates := templatesOf(t, files)
	g.Expect(reserve(t, templates, "7949420Ki", 2, configv1.HighlyAvailableTopologyMode)).
		To(Equal("1792Mi 500m"), "free rounds 7.6 GiB down")
	g.Expect(reserve(t, templates, "64Gi", 16, configv1.HighlyAvailableTopologyMode)).To(Equal("16Gi 4"))
	g.Expect(reserve(t, templates, "64Gi", 16, configv1.ExternalTopologyMode)).To(Equal("700Mi 300m"))

	files["worker/00-worker"+settingsName] = "NODE_SIZING_ENABLED=false" + fixedSizes
	g.Expect(reserve(t, templatesOf(t, files), "64Gi", 16, configv1.HighlyAvailableTopologyMode)).
		To(Equal("700Mi 300m"))
}

func TestAKubeletDropInIsRead(t *testing.T) {
	templates := templatesOf(t, map[string]string{
		"common" + settingsName: "NODE_SIZING_ENABLED=true",
		scriptFile: `dir=/etc/openshift/kubelet.conf.d; case $dir in /*) exit 9;; esac
mkdir -p $dir; echo 'systemReserved: {cpu: "0.5", memory: 3Gi}' >$dir/20-auto-sizing.conf`,
	})
	NewWithT(t).Expect(reserve(t, templates, "8Gi", 2, "")).To(Equal("3Gi 500m"))
}

func TestAScriptThatGivesNoAnswerIsAnError(t *testing.T) {
	for script, problem := range map[string]string{
		"echo out of luck; exit 1":         "out of luck",
		"echo unrecognised option":         "gave no reservation",
		"echo A=b >etc/node-sizing.env":    "gave no reservation",
		"{{ .Images.unknownToThisLab }}":   "rendering " + scriptFile,
		"{{ functionUnknownToThisLab . }}": "not defined",
	} {
		_, err := reserve(t, templatesOf(t, map[string]string{scriptFile: script, "common" + settingsName: ""}), "8Gi",
			2, "")
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(problem)))
	}
	_, err := reserve(t, t.TempDir(), "8Gi", 2, "")
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring(scriptFile)))
}
