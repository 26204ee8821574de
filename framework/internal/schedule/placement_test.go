package schedule

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	_ "github.com/ocp-repro/ocp-repro/framework/components"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
)

func hiveBug(carrier bug.Carrier, reported string) bug.Record {
	name := "filed-" + string(carrier) + "-" + strings.ReplaceAll(reported, ".", "-")
	if catalogue.Find(name) == nil {
		catalogue.Register(&catalogue.Reproducer{}, name, fmt.Appendf(nil, `{name: %s, title: T, topology: bare,
  component: hive, shipsWith: %s, reported: %s, decides: report, cases: [{name: report}]}`, name, carrier, reported),
			[]string{"report"})
	}
	return catalogue.Find(name).Record
}

func TestAResultIsFiledUnderTheStreamOfTheBuildThatRan(t *testing.T) {
	filedUnder := func(carrier bug.Carrier, reported, asked, mce string) string {
		record := hiveBug(carrier, reported)
		cfg := config.Defaults(config.TargetLab)
		cfg.Builds = map[string]config.Build{"hive": {Name: "hive", Source: "/manager", Digest: "sha256:0123456789"}}
		if cfg.MCE = mce; asked != "" {
			cfg.Release = []string{asked}
		}
		batch, err := NewBatch(cfg, Label{}, []bug.Record{record}, 0)
		NewWithT(t).Expect(err).To(Succeed())
		return batch.Unfinished(batch.Jobs[0], "report").FiledUnder()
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

func TestABuildThatIsGivenWithoutItsSourceIsRefused(t *testing.T) {
	g, cfg := NewWithT(t), config.Defaults(config.TargetLab)
	bugs := []bug.Record{hiveBug(bug.MCE, "4.20")}
	g.Expect(NewBatch(cfg, Label{}, bugs, 0)).To(HaveField("Jobs", ConsistOf(HaveField("Lacks", Not(BeEmpty())))))
	cfg.Component, cfg.Builds = map[string]string{"hive": "manager"}, map[string]config.Build{"hive": {}}
	_, err := NewBatch(cfg, Label{}, bugs, 0)
	g.Expect(err).To(MatchError(ContainSubstring("add --source hive=DIR")))
	cfg.Builds["hive"] = config.Build{Checkout: "hive"}
	g.Expect(NewBatch(cfg, Label{}, bugs, 0)).To(HaveField("Jobs", ConsistOf(HaveField("Lacks", BeEmpty()))))
}
