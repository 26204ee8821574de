package page

import (
	"strings"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	. "github.com/ocp-repro/ocp-repro/framework/internal/report/reporttest"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestNewsHasLeaksAndTheCauseWithoutItsLog(t *testing.T) {
	leaky := Run(1, Crash("bug", "4.21"), Crash("wordy", "4.21"))
	leaky.Results[0].Reason += "\ngoroutine 1"
	leaky.Results[1].Reason = strings.Repeat("ü", 300)
	leaky.LeftBehind = []string{"Namespace x"}
	equal(t, History{leaky}.matrix().News, []newsItem{
		{report.Crashed, "at stage observe: ingress-operator ended: panic: no routers", 0, 0},
		{report.Crashed, "at stage observe: " + strings.Repeat("ü", 182) + "…", 1, 0},
		{report.LeftBehind, "Run 0201: Namespace x", -1, -1},
	})
}

func TestWhichLaterVerdictAnswersADoubt(t *testing.T) {
	on := func(release, column, mce string, v verdict.Verdict) verdict.Result {
		r := Result("bug", release, v, verdict.Fixed)
		if r.Column = column; mce != "" {
			r.HubOperators = []verdict.Component{{Name: "mce", Version: mce}}
		}
		return r
	}
	doubt := func(column, mce string) verdict.Result { return on("4.22", column, mce, verdict.Inconclusive) }
	answer := func(release, column string) verdict.Result { return on(release, column, "", verdict.NotReproduced) }
	crashed := doubt("hive 0a1b2c3d", "")
	crashed.Crashed = true
	for name, c := range map[string]struct {
		first, second verdict.Result
		news          int
	}{
		"a rebuilt program":   {doubt("hive 0a1b2c3d", ""), answer("4.22", "hive 99999999"), 0},
		"a working tree":      {doubt("working-tree-0a1b2c3d", ""), answer("4.22", "main"), 0},
		"a hub never reached": {doubt("", ""), answer("4.22", "MCE 2.8 on 4.22"), 0},
		"another MCE":         {doubt("", "2.17"), answer("4.22", "MCE 2.8 on 4.22"), 1},
		"another stream":      {doubt("", ""), answer("4.21", ""), 1},
		"another branch":      {doubt("main", ""), answer("4.22", "4.22"), 1},
		"an earlier verdict":  {answer("4.22", "main"), doubt("hive 0a1b2c3d", ""), 1},
		"another doubt":       {doubt("hive 0a1b2c3d", ""), doubt("hive 99999999", ""), 2},
		"a crash":             {crashed, answer("4.22", "hive 99999999"), 1},
	} {
		if got := (History{Run(1, c.first), Run(2, c.second)}).matrix().News; len(got) != c.news {
			t.Errorf("%s: the news is %v", name, got)
		}
	}
}
