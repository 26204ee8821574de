package page

import (
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestAResultWithoutAVersionIsFiledByItsCommand(t *testing.T) {
	for flags, want := range map[string]string{
		"":                           "hive 01234567",
		" --release 4.20":            "4.20",
		" --mce 2.8":                 "MCE 2.8",
		" --release 4.20 --mce 2.8":  "MCE 2.8 on 4.20",
		" --release 4.20 --mce 2.10": "4.20",
	} {
		r := verdict.Result{
			Release: "4.20", Lab: true, Seconds: 1, FaultyComponent: "hive", Command: "repro run" + flags,
			Components: []verdict.Component{{Name: "hive", Digest: "sha256:0123456789"}},
		}
		today := r
		today.Components = []verdict.Component{{Name: "hive", Digest: "sha256:0123456789", Version: "2.8"}}
		equal(t, []string{byTodaysRules(r).FiledUnder(), byTodaysRules(today).FiledUnder()}, []string{want, "4.20"})
	}
}
