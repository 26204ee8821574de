package catalogue

import (
	"testing"

	. "github.com/onsi/gomega"
)

const leakRecord = `{name: leak, title: T, topology: bare, component: hive, reported: 4.20, decides: report,
  cases: [{name: report}]}`

func register(record, caseName string) {
	Register(&Reproducer{}, "reproducers/hive/leak", []byte(record), []string{caseName})
}

func TestAMistakeInARecordIsAnErrorThatNamesItsFile(t *testing.T) {
	g := NewWithT(t)
	t.Cleanup(func() { delete(registry, "leak"); mistakes = nil })
	register(leakRecord, "report")
	g.Expect(Mistakes()).To(Succeed())
	register("name: a\ntitle: b: c", "report")
	register(leakRecord, "other")
	register(leakRecord, "report")
	g.Expect(Mistakes()).To(MatchError(And(ContainSubstring("reproducers/hive/leak/bug.yaml: yaml: line 2"),
		ContainSubstring("are not the spec's, [other]"), ContainSubstring("is called leak too"))))
}
