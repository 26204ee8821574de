package spec

import (
	"cmp"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

func TestAResultIsFiledUnderTheStreamOfTheBuildThatRan(t *testing.T) {
	filedUnder := func(carrier bug.Carrier, reported, asked, mce string) string {
		record := bug.Record{
			Name: "filed", Topology: "bare", Component: "hive", ShipsWith: carrier, Cases: []bug.Case{{Name: "report"}},
			Reported: release.MustParseVersion(reported),
		}
		registry[record.Name] = &Reproducer{Record: record}
		defer delete(registry, record.Name)
		cfg := config.Defaults(config.TargetLab)
		cfg.Builds = map[string]config.Build{"hive": {Name: "hive", Source: "/manager", Digest: "sha256:0123456789"}}
		if cfg.MCE = mce; asked != "" {
			cfg.Release = []string{asked}
		}
		batch, err := NewBatch(cfg, Label{}, []bug.Record{record}, 0)
		NewWithT(t).Expect(err).To(Succeed())
		return batch.unfinished(batch.Jobs[0], "report").FiledUnder()
	}
	for _, c := range []struct {
		carrier          bug.Carrier
		asked, mce, want string
	}{
		{want: "hive 01234567"},
		{asked: "4.20.3", want: "4.20.3"},
		{carrier: bug.MCE, want: "hive 01234567"},
		{carrier: bug.MCE, asked: "4.19", want: "hive 01234567 on 4.19"},
		{carrier: bug.MCE, mce: "2.9", want: "4.19"},
		{carrier: bug.MCE, mce: "2.10.3", want: "4.20"},
		{carrier: bug.MCE, mce: "5.1", want: "MCE 5.1"},
		{carrier: bug.MCE, mce: "2.10", asked: "4.20.3", want: "4.20.3"},
		{carrier: bug.MCE, mce: "2.11", asked: "4.20.3", want: "MCE 2.11 on 4.20"},
	} {
		for _, reported := range []string{"4.18", "4.22"} {
			got := filedUnder(cmp.Or(c.carrier, bug.Payload), reported, c.asked, c.mce)
			NewWithT(t).Expect(got).To(Equal(c.want), "%+v", c)
		}
	}
}
