package engine

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/checkout"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

// Every command that is published has a source's flags, and every message goes through Printable.
func TestAPasswordInTheBuildCommandIsNeverPublished(t *testing.T) {
	g := NewWithT(t)
	flags := func(command string) string {
		var cfg config.Config
		cfg.Build.Any = command
		source, err := NewSource(t.Context(), cfg, &checkout.Checkout{Dir: "repo"}, &component.Component{})
		g.Expect(err).To(Succeed())
		return strings.Join(source.Flags(), " ")
	}
	for password, before := range map[string]string{
		"hunter1": "HTTPS_PROXY=http://me:%@proxy.invalid:3128", "hun/t#er2": "GOPROXY='https://me:%@proxy.invalid'",
		"hunter3": "https_proxy=me:%@proxy.invalid", "hunter4": "TOKEN=%", "hunter 5": "export GH_TOKEN='%';",
		"hunter6": `MY_SECRET="%"`, "hunter7": "fetch -u me:% &&", "hunter8": "login --password % &&",
	} {
		g.Expect(flags(strings.Replace(before, "%", password, 1) + ` make OUT="$OUT"`)).
			To(And(Not(ContainSubstring("hun")), ContainSubstring("REDACTED"), HaveSuffix(` make OUT="$OUT"'`)))
		g.Expect(report.Printable("denied for " + password)).To(Equal("denied for REDACTED"))
	}
	const harmless = `TOKEN="$MINE" go build -o "$OUT" ./cmd/manager`
	g.Expect(flags(harmless)).To(Equal("--repo repo --build '" + harmless + "'"))
}
