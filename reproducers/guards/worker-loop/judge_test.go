package workerloop

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		change func(*Observation)
		want   verdict.Verdict
		says   string
	}{
		{func(*Observation) {}, verdict.NotReproduced, "this is a guard"},
		{
			func(o *Observation) { o.Unseen = []string{"no event"} }, verdict.Reproduced,
			"the fault did not show: no event",
		},
		{
			func(o *Observation) { o.AtSymptom.Row = DataPlaneJoin }, verdict.Reproduced,
			`named "Data plane: join", not "One control plane"`,
		},
		{
			func(o *Observation) { o.Unrecovered = []string{"worker w"} }, verdict.Reproduced,
			"did not recover: worker w",
		},
		{func(o *Observation) { o.Afterwards.Row = MCNotNodes }, verdict.Reproduced, "after the recovery"},
		{func(o *Observation) { o.Strays = []string{"i-1"} }, verdict.Reproduced, "leaked: i-1"},
		{
			func(o *Observation) { o.AtSymptom = Diagnosis{Row: Unknown, Lacked: []string{"pods"}} },
			verdict.Inconclusive, "the triage lacked pods",
		},
	} {
		t.Run(c.says, func(t *testing.T) {
			o := Observation{
				Want:       OneControlPlane,
				AtSymptom:  Diagnosis{Row: OneControlPlane},
				Afterwards: Diagnosis{Row: Benign},
			}
			c.change(&o)
			NewWithT(t).Expect(Judge(o)).
				To(And(HaveField("Verdict", c.want), HaveField("Reason", ContainSubstring(c.says))))
		})
	}
}
