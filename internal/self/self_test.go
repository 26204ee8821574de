package self

import (
	"runtime/debug"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAnotherModulesProgramGoesByItsOwnName(t *testing.T) {
	name := func(module, main, executable string) string {
		return nameOf(&debug.BuildInfo{Path: module + main, Main: debug.Module{Path: module}}, executable)
	}
	NewWithT(t).Expect([]string{
		Name, name(ownModule, "/cmd/repro", "/bin/repro-1.2"), name("example.com/widgets", "/cmd/bugs", "/bin/bugs"),
		name("example.com/widgets/v2", "/e2e.test", "/src/e2e/e2e.test"),
	}).To(Equal([]string{"repro", "repro", "bugs", "widgets"}))
}
