package page

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// byTodaysRules judges and files anew a result of an earlier release of the suite.
func byTodaysRules(r verdict.Result) verdict.Result {
	// The first release passed any verdict on a build that is not on record.
	passedUnplaced := r.Outcome == verdict.AsExpected && r.Expectation == verdict.UnknownVersion
	if r.Outcome == "" || passedUnplaced && r.Watched == nil {
		r.Outcome = verdict.ExpectKnown.Outcome(r.Verdict, verdict.Placement{
			Expectation: cmp.Or(r.Expectation, verdict.UnknownVersion), Gone: r.Expectation == verdict.Fixed,
		})
	}
	// Today a finished result of a real build has a version or a column.
	if c := r.Faulty(); r.Lab && r.Seconds > 0 && c.Digest != "" && c.Version+r.Column+r.Build == "" {
		r.Column = columnByCommand(r)
	}
	return r
}

var mceFlag = regexp.MustCompile(` --mce (\S+)`)

// columnByCommand files a result whose command is all that says which version its build was given.
func columnByCommand(r verdict.Result) string {
	released := strings.Contains(r.Command, " --release")
	flag := mceFlag.FindStringSubmatch(r.Command)
	if flag == nil {
		if released {
			return ""
		}
		return fmt.Sprintf("%s %.8s", r.FaultyComponent, strings.TrimPrefix(r.Faulty().Digest, "sha256:"))
	}
	if !released {
		return "MCE " + flag[1]
	}
	// A version that does not parse has no stream.
	mce, _ := release.ParseVersion(flag[1])
	version, _ := release.ParseVersion(r.Release)
	if stream, known := facts.StreamOfMCE(mce); known && stream == version.Stream() {
		return ""
	}
	return "MCE " + flag[1] + " on " + version.Stream().String()
}
