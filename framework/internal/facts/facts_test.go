package facts

import (
	"strings"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/release"
)

func TestSizingIsNeverAssumed(t *testing.T) {
	for version, want := range map[string]string{
		"4.18.3": "f313997e0", "4.19.0-0.nightly-2026-01-01-000000": "f313997e0", "4.20.13": "afed09939",
		"4.21.0": "854231271", "4.21.0-0.nightly-2026-03-12-235959": "854231271", "4.21": "11e313d75",
		"4.21.0-0.nightly-2026-03-15-000000": "11e313d75", "4.22.3": "3c7a1fcb4", "5.0.0-rc.7": "3c7a1fcb4",
		"4.21.9": "", "4.21.0-0.nightly-2026-03-14-000000": "", "4.22.0-ec.1": "", "4.21.0-okd-scos.9": "",
		"4.22.0-0.nightly-2025-12-01-000000": "",
	} {
		_, source, known := SizingOf(release.MustParseVersion(version))
		if known != (want != "") || !strings.HasSuffix(source, want) {
			t.Errorf("%s: known is %t for %q, want %q", version, known, source, want)
		}
	}
}
