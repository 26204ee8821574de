package acceptance_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// stall is how long a server, or the whole run, is stopped.
const stall = 20 * time.Second

// signalWhere signals the run's processes whose program's name has a text in it.
func (p *process) signalWhere(t *testing.T, name string, signal syscall.Signal) {
	t.Helper()
	for pid, program := range p.processes() {
		if strings.Contains(filepath.Base(program), name) {
			_ = syscall.Kill(pid, signal) // It may have ended since.
		}
	}
}

// disturbed runs a case, and stops some of its processes at a time after the trigger. The times are the fault, not
// waits. With no length, they stay stopped.
func disturbed(t *testing.T, name string, at, length time.Duration, args ...string) verdict.Result {
	t.Helper()
	run := traceable(t, append([]string{"run"}, args...)...).start(t)
	run.awaitOutput(t, " trigger: ")
	time.Sleep(at)
	run.signalWhere(t, name, syscall.SIGSTOP)
	if length > 0 {
		time.Sleep(length)
		run.signalWhere(t, name, syscall.SIGCONT)
	}
	run.awaitEndOfAll(t)
	r := run.results(t)[0]
	t.Logf("%s stopped %s after the trigger: %s: %.120s", cmp.Or(name, "everything"), at, r.Verdict, r.Reason)
	return r
}

func TestSilenceIsNoFix(t *testing.T) {
	needsNamespaces(t)
	t.Parallel()
	for _, c := range []struct {
		title, name string
		length      time.Duration
		full        bool
	}{
		{"the component is stopped", operatorName, 0, false},
		{"a pause outlasts the watch", operatorName, 6 * time.Second, false},
		{"the API servers stall", "kube-apiserver", stall, true},
		{"the machine stalls", "", stall, false},
	} {
		t.Run(c.title, func(t *testing.T) {
			if c.full {
				needsFull(t)
			}
			t.Parallel()
			faulty := "ingress-operator=" + executable(t, newSmallOperator(t).evicting("30s").script)
			r := disturbed(t, c.name, 500*time.Millisecond, c.length, "--focus", routerReport, "--component", faulty)
			if g := NewWithT(t); c.length > 0 && c.length < stall {
				g.Expect(r.Verdict).To(Equal(verdict.Reproduced), r.Reason)
				// Nobody said which version this build is.
				g.Expect(r.Outcome).To(Equal(verdict.NotFixed))
			} else {
				g.Expect(r.Verdict).To(Equal(verdict.Inconclusive))
				g.Expect(r.Reason).To(ContainSubstring("no sign of life"))
				g.Expect(r.Stage).To(BeElementOf(verdict.Trigger, verdict.Observe))
			}
		})
	}
}

func TestRealBuildsGiveNoWrongVerdictWhenStopped(t *testing.T) {
	var ran, judged atomic.Int32
	t.Cleanup(func() {
		if ran.Load() > 0 && judged.Load() == 0 {
			t.Errorf("none of %d runs reached a verdict, so none could have been wrong", ran.Load())
		}
	})
	for _, c := range []struct {
		bug, program string
		// lasts is about the time from the trigger to the verdict.
		lasts time.Duration
	}{
		{"router-eviction", "ingress-operator", 6 * time.Second},
		{"autoscaler-scale-down", "cluster-autoscaler", 8 * time.Second},
		{"agent-shared-namespace", "agent-provider", 10 * time.Second},
		{"foreign-machineset-deleted", "hive", 2 * time.Second},
		{"kubeletconfig-edit-stuck", "hypershift-operator", time.Second},
		{"degraded-on-a-blip", "autoscaler-operator", 100 * time.Millisecond},
	} {
		bug := catalogue.Find(c.bug)
		moments := rand.New(rand.NewPCG(1, 2))
		// Ten moments for the component, on each build in turn, and two for each kind of stall.
		names := append(slices.Repeat([]string{c.program}, 10), "kube-apiserver", "kube-apiserver", "", "")
		for i, name := range names {
			at, side := time.Duration(moments.Int64N(int64(c.lasts))), i%2
			t.Run(fmt.Sprint(c.program, "/", i), func(t *testing.T) {
				t.Parallel()
				args := []string{"--focus", deciding(bug), "--component", upstream(t, bug.Component, pairOf(bug)[side])}
				if c.program != bug.Component {
					args = append(args, "--component", upstream(t, c.program, "cluster-autoscaler-4.21"))
				}
				length := stall
				if name == c.program {
					length = 0
				}
				r := disturbed(t, name, at, length, args...)
				wrong := []verdict.Verdict{verdict.NotReproduced, verdict.Reproduced}[side]
				NewWithT(t).Expect(r.Verdict).NotTo(Equal(wrong), r.Reason)
				if ran.Add(1); r.Verdict.Conclusive() {
					judged.Add(1)
				} else {
					NewWithT(t).Expect(r.Stage).
						To(BeElementOf(verdict.Trigger, verdict.Observe, verdict.Controls), r.Reason)
				}
				NewWithT(t).Expect(r.FailsControl()).To(BeFalse(), r.Actual)
			})
		}
	}
}
