package runner

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestAFieldThatTheCRDLacksShowsAMissingFeatureOnlyBeforeTheJudge(t *testing.T) {
	const unknown = `the patch of Widget demo is refused: unknown field "spec.colour"`
	for name, test := range map[string]struct {
		stage          verdict.Stage
		reason         string
		crashed, lacks bool
	}{
		"in the scene":    {stage: verdict.Precondition, reason: unknown, lacks: true},
		"in the trigger":  {stage: verdict.Trigger, reason: unknown, lacks: true},
		"after that":      {stage: verdict.Observe, reason: unknown},
		"beside a crash":  {stage: verdict.Trigger, reason: unknown, crashed: true},
		"another failure": {stage: verdict.Trigger, reason: "connection refused"},
	} {
		result := verdict.Result{Stage: test.stage, Crashed: test.crashed}
		result.Verdict, result.Reason = verdict.Inconclusive, test.reason
		NewWithT(t).Expect((&session{lab: &labinfo.Info{}}).lacksFeature(result)).To(Equal(test.lacks), name)
	}
}
