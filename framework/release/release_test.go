package release_test

import (
	"cmp"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/release"
)

func TestParseReadsReleasesAsPeopleWriteThem(t *testing.T) {
	const nightly = "4.22.0-0.nightly-2026-01-31-082403"
	for text, want := range map[string]string{
		"4.20": "4.20", "v4.21.0": "4.21.0", " V4.21.0 ": "4.21.0", "5.0.0-rc.7": "5.0.0-rc.7", nightly: nightly,
		"4.20.13-x86_64": "4.20.13",
		"quay.io/openshift-release-dev/ocp-release:4.21.0-x86_64": "4.21.0",
		"mirror.example:5000/ocp-release:4.20.10-multi":           "4.20.10",
		"mirror.example/ocp/release:" + nightly + "@sha256:abc":   nightly,
	} {
		r, err := release.Parse(text)
		if err != nil || r.Version.String() != want {
			t.Errorf("%q gives %q, %v; want %s", text, r.Version, err, want)
		}
	}
}

func TestParseNamesWhatIsWrong(t *testing.T) {
	for text, cause := range map[string]string{
		"": "not a version", "4": "not a version", "4.21.x": "not a version", "latest": "not a version",
		"4.2": "not supported", "4.17.9": "not supported", "mirror.example:5000/release@sha256:abc": "no tag",
	} {
		NewWithT(t).Expect(release.Parse(text)).Error().To(MatchError(ContainSubstring(cause)), text)
	}
}

func TestResolveImage(t *testing.T) {
	g := NewWithT(t)
	resolve := func(version string) (string, error) {
		return release.Release{
			Version: release.MustParseVersion(version),
		}.ResolveImage(map[string]string{"v4.20": "mirror.example/release:newest"})
	}
	g.Expect(resolve("4.20")).To(Equal("mirror.example/release:newest"))
	g.Expect(resolve("4.20.13")).To(Equal("quay.io/openshift-release-dev/ocp-release:4.20.13-x86_64"))
	g.Expect(resolve("4.21")).Error().To(MatchError(ContainSubstring("releaseImages")))
	const date = "-2026-08-30-014421"
	for kind, repository := range map[string]string{
		"4.22.0-0.nightly": "ocp/release", "4.22.0-0.ci": "ocp/release", "5.0.0-0.nightly": "ocp/release-5",
		"4.22.0-0.okd-scos": "origin/release-scos",
	} {
		g.Expect(resolve(kind + date)).To(Equal("registry.ci.openshift.org/" + repository + ":" + kind + date))
	}
	for _, kind := range []string{"4.22.0-0.nightly-multi", "4.22.0-0.nightly-arm64", "5.0.0-0.okd-scos"} {
		g.Expect(resolve(kind+date)).Error().To(MatchError(ContainSubstring("--release-image")), kind)
	}
}

func TestOrder(t *testing.T) {
	sorted := []string{
		"4.21.0", "4.21.9", "4.21.10", "4.21.0-okd-scos.ec.3", "4.21.0-okd-scos.0",
		"4.21.0-0.nightly-2026-01-31-082403", "4.21.0-0.ci-2026-02-01-000000", "4.21", "5.0.0-ec.1", "5.0.0-rc.7",
		"5.0.0-rc.10", "5.0.0",
	}
	for i, a := range sorted {
		for j, b := range sorted {
			NewWithT(t).Expect(release.MustParseVersion(a).Order(release.MustParseVersion(b))).
				To(Equal(cmp.Compare(i, j)), a+" "+b)
		}
	}
}
