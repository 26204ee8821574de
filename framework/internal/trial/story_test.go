package trial

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestATriggerStandsBetweenTheWritesOfItsOwnTenthOfASecond(t *testing.T) {
	start := time.Now()
	at := func(ms time.Duration) time.Time { return start.Add(ms * time.Millisecond) }
	write := func(ms time.Duration, name string, code int) labinfo.Request {
		return labinfo.Request{At: at(ms), Verb: "patch", Resource: "pods/status", Name: name, Code: code}
	}
	const chart = "Writes of hive"
	NewWithT(t).Expect(story("hive", start, at(3000),
		[]Step{{at(1010), "push", verdict.Trigger}, {at(2000), "well", verdict.Observe}},
		[]labinfo.Request{write(1000, "before", 200), write(1020, "after", 409)},
	)).To(Equal([]verdict.Span{
		{Chart: chart, Lane: "pods before", Label: "patch pods/status (200)", From: 1, To: 1},
		{Chart: chart, Lane: "steps", Label: "push", From: 1, To: 2, Stage: verdict.Trigger},
		{Chart: chart, Lane: "pods after", Label: "patch pods/status (409)", From: 1, To: 1, Symptom: true},
		{Chart: chart, Lane: "steps", Label: "well", From: 2, To: 3, Stage: verdict.Observe},
	}))
}
