package spec

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const leakRecord = `{name: leak, title: T, topology: bare, component: hive, reported: 4.20, decides: report,
  cases: [{name: report}]}`

func describeLeak(t *testing.T, record, caseName string) *Reproducer {
	t.Cleanup(func() { delete(registry, "leak"); mistakes = nil })
	return Describe([]byte(record), nil, Cases[topology.Topology]{
		caseName: func(context.Context, *Run, topology.Topology) verdict.Finding { return verdict.Finding{} },
	})
}

func TestAMistakeInARecordIsAnErrorThatNamesItsFile(t *testing.T) {
	g := NewWithT(t)
	describeLeak(t, leakRecord, "report")
	g.Expect(Mistakes()).To(Succeed())
	describeLeak(t, "name: a\ntitle: b: c", "report")
	describeLeak(t, leakRecord, "other")
	describeLeak(t, leakRecord, "report")
	g.Expect(Mistakes()).To(MatchError(And(ContainSubstring("framework/spec/bug.yaml: yaml: line 2"),
		ContainSubstring("are not the spec's, [other]"), ContainSubstring("is called leak too"))))
}

func TestABuildThatIsGivenWithoutItsSourceIsRefused(t *testing.T) {
	g, cfg := NewWithT(t), config.Defaults(config.TargetLab)
	bugs := []bug.Record{describeLeak(t, leakRecord, "report").Record}
	g.Expect(NewBatch(cfg, Label{}, bugs, 0)).To(HaveField("Jobs", ConsistOf(HaveField("Lacks", Not(BeEmpty())))))
	cfg.Component, cfg.Builds = map[string]string{"hive": "manager"}, map[string]config.Build{"hive": {}}
	_, err := NewBatch(cfg, Label{}, bugs, 0)
	g.Expect(err).To(MatchError(ContainSubstring("add --source hive=DIR")))
	cfg.Builds["hive"] = config.Build{Checkout: "hive"}
	g.Expect(NewBatch(cfg, Label{}, bugs, 0)).To(HaveField("Jobs", ConsistOf(HaveField("Lacks", BeEmpty()))))
}
