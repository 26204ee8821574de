package trial

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestAFaultIsRefusedWhereItCannotBeInjected(t *testing.T) {
	g, fault := NewWithT(t), verdict.Fault{Kind: verdict.Fail, Request: verdict.Request{Kind: "Pod"}}
	g.Expect(new(Case).SetFault(t.Context(), fault)).Error().To(MatchError(
		`the fault Fail(bare.Request{Kind: "Pod"}) is refused: a live hub has no proxy to inject it: ` +
			"give the case needs: lab"))
	onCluster := &Case{Lab: &labinfo.Info{}, Record: bug.Record{Topology: "hive"}}
	g.Expect(onCluster.SetFault(t.Context(), fault)).Error().To(MatchError(ContainSubstring("only a bare hub")))
}
