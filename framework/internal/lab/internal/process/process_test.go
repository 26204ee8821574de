package process

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func script(t *testing.T, text string) *Program {
	return &Program{
		Path: "/bin/sh", Args: []string{"-c", text}, Env: []string{"PATH=" + os.Getenv("PATH")},
		Log: filepath.Join(t.TempDir(), "program.log"), EndOnPanic: true,
	}
}

func TestAFloodOfOutputIsCutAndItsCauseKept(t *testing.T) {
	for name, flood := range map[string]string{"lines": "yes a line of a stack trace", "one line": "cat /dev/zero"} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			p := script(t, "echo panic: why; "+flood+" | head -c 20000000; echo; seq 20; printf last; exit 2")
			g.Expect(p.Run(t.Context())).To(MatchError(MatchRegexp(`(?s)status 2.*panic: why\n\.\.\..*20\nlast$`)))
			kept, err := os.ReadFile(p.Log)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(len(kept)).To(And(BeNumerically(">=", logKept), BeNumerically("<", logLimit+logKept)))
			g.Expect(string(kept[len(kept)-10:])).To(Equal("19\n20\nlast"))
			for _, line := range p.tail.lines {
				g.Expect(len(line)).To(BeNumerically("<=", lineBytes))
			}
		})
	}
}

func TestASurvivedPanicEndsTheProgramAndItsChildren(t *testing.T) {
	p := script(t, `yes noise | head -n 2000000; echo '"Observed a panic" panic="out of range" at=here'; sleep 600`)
	NewWithT(t).Expect(p.Run(t.Context())).To(MatchError(HavePrefix("sh panicked: out of range\n")))
}

func TestATailJoinsALineThatComesInPieces(t *testing.T) {
	var tail Tail
	for _, piece := range []string{"pan", "ic: why", "\n\n", strings.Repeat("x\n", tailLines)} {
		_, _ = tail.Write([]byte(piece))
	}
	NewWithT(t).Expect(tail.String()).To(Equal("panic: why\n..." + strings.Repeat("\nx", tailLines)))
}
