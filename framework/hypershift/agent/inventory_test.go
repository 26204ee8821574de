package agent_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/ocp-repro/ocp-repro/framework/hypershift/agent"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/manifests"
)

func example(t *testing.T) string {
	text, err := manifests.Files.ReadFile("hypershift/agent/inventory.yaml")
	NewWithT(t).Expect(err).To(Succeed())
	return strings.ReplaceAll(string(text), "52:54:00:00", "52:54:00:ab")
}

func read(t *testing.T, text string) ([]agent.Host, error) {
	env := &topology.Env{Name: "test"}
	env.Config.Agent.Inventory, env.Config.Agent.WipeHosts = filepath.Join(t.TempDir(), "inventory.yaml"), true
	NewWithT(t).Expect(os.WriteFile(env.Config.Agent.Inventory, []byte(text), 0o600)).To(Succeed())
	site, err := agent.New(env)
	if err != nil {
		return nil, err
	}
	return site.Hosts, nil
}

func TestAnInventoryReadsTheSameHoweverItWasTypedOrSaved(t *testing.T) {
	g, clean := NewWithT(t), example(t)
	want, err := read(t, clean)
	g.Expect(want, err).To(ContainElement(HaveField("MAC", "52:54:00:ab:00:03")))
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for _, text := range []string{
		crlf, utf16, "\ufeff" + clean,
		strings.Replace(clean, "  - name: host-2", "---\nhosts:\n  - name: host-2", 1) + "---\n",
		strings.ReplaceAll(clean, "52:54:00:ab:00:", "52-54-00-AB-00-"),
		strings.ReplaceAll(clean, `"52:54:00:ab:00:01"`, "52:54:00:AB:00:01"),
	} {
		g.Expect(read(t, text)).To(Equal(want), "%q", text)
	}
}

func TestEachMistakeInAnInventoryIsNamed(t *testing.T) {
	for cause, edit := range map[string][2]string{
		"host 2 (host-1): duplicate MAC, which host 1 has too": {"52:54:00:ab:00:01", "52-54-00-AB-00-00"},
		"host 2 (host-1): the BMC address is missing": {
			`address: "redfish-virtualmedia://192.0.2.11/redfish/v1/Systems/1", `, "",
		},
		"duplicate name":            {"name: host-1", "name: HOST-0"},
		"not six pairs":             {"52:54:00:ab:00:01", "52:54:00:ab:01"},
		"a URL without credentials": {"//192.0.2.11", "//admin:example@192.0.2.11"},
		"with its prefix length":    {"192.0.2.20/24", "192.0.2.20"},
		`unknown key "dsik"`:        {"disk:", "dsik:"},
		"indented with a tab":       {"    disk:", "\tdisk:"},
		"lists 5 hosts":             {"hosts:\n", "hosts:\n  - name: extra\n"},
	} {
		NewWithT(t).Expect(read(t, strings.Replace(example(t), edit[0], edit[1], 1))).Error().
			To(MatchError(ContainSubstring(cause)))
	}
}

func TestOnlyTheFirstUnknownKeysAreNamed(t *testing.T) {
	var keys strings.Builder
	for n := range 50_000 {
		fmt.Fprintf(&keys, "k%d: 1\n", n)
	}
	NewWithT(t).Expect(read(t, example(t)+keys.String())).Error().
		To(MatchError(ContainSubstring(`unknown key "k4"` + "\nmore errors follow")))
}
