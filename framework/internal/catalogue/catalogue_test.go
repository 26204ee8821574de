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
	register("", "report")
	register(leakRecord, "other")
	register(leakRecord, "report")
	g.Expect(Mistakes()).To(MatchError(And(ContainSubstring("reproducers/hive/leak/bug.yaml: yaml: line 2"),
		ContainSubstring("leak/bug.yaml: it is empty, or the spec does not embed it"),
		ContainSubstring("are not the spec's, [other]"), ContainSubstring("is called leak too"))))
}

func TestABugsFolderIsFoundHoweverItWasBuilt(t *testing.T) {
	t.Cleanup(func() { delete(registry, "leak") })
	for dir, want := range map[string]string{
		"/home/me/reproducers/suite/reproducers/hive/leak": "hive/leak",
		// With -trimpath: in the module itself, and in one that requires it.
		"example.com/bugs/reproducers/hive/leak":        "hive/leak",
		"example.com/bugs@v1.2.0/reproducers/hive/leak": "hive/leak",
		// A module need not sort its bugs by component.
		"example.com/bugs/reproducers/leak": "leak",
	} {
		delete(registry, "leak")
		Register(&Reproducer{}, dir, []byte(leakRecord), []string{"report"})
		NewWithT(t).Expect(Find("leak")).To(HaveField("Folder", want), dir)
	}
}
