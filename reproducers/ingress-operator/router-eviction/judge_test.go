package router

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// story builds an observation of two nodes, a and b, that begins with one router on a.
type story struct {
	Observation
	live    []corev1.Pod
	started int
}

func begin() *story {
	start := time.Date(2026, 2, 3, 7, 30, 0, 0, time.UTC)
	s := &story{
		Observation: Observation{
			Start:    start,
			Now:      start,
			Patience: 5 * time.Minute,
			Signs:    liveness.Signs{Worth: 30 * time.Second},
		},
	}
	return s.node("a", true).node("b", true).start("a", "old")
}

func (s *story) after(d time.Duration) *story {
	for end := s.Now.Add(d); s.Now.Before(end); s.Signs.At = append(s.Signs.At, s.Now) {
		s.Now = s.Now.Add(time.Second)
	}
	return s
}

// stalled passes time in which the operator gives no sign of life.
func (s *story) stalled(d time.Duration) *story {
	s.Now = s.Now.Add(d)
	return s
}

func (s *story) node(name string, schedulable bool) *story {
	node := corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.NodeSpec{Unschedulable: !schedulable}}
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
	s.Nodes = append(s.Nodes, evidence.Change[corev1.Node]{At: s.Now, Object: node})
	return s
}

func (s *story) available(status corev1.ConditionStatus) *story {
	deployment := appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: deploymentKey.Name}}
	deployment.Status.Conditions = []appsv1.DeploymentCondition{{Type: appsv1.DeploymentAvailable, Status: status}}
	s.Deployments = append(s.Deployments, evidence.Change[appsv1.Deployment]{At: s.Now, Object: deployment})
	return s
}

func (s *story) start(node, hash string) *story {
	s.started++
	pod := corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name:   fmt.Sprint("router-", s.started),
			Labels: map[string]string{apis.RouterHashLabel: hash},
		},
		Spec: corev1.PodSpec{NodeName: node},
	}
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	s.live, s.Pods = append(s.live, pod), append(s.Pods, evidence.Change[corev1.Pod]{At: s.Now, Object: pod})
	return s
}

// stop ends the oldest router, which the watch reports twice before it is gone.
func (s *story) stop(reason string) *story {
	pod := *s.live[0].DeepCopy()
	pod.DeletionTimestamp = &metav1.Time{Time: s.Now}
	pod.Status.Conditions = append(pod.Status.Conditions,
		corev1.PodCondition{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: reason})
	change := evidence.Change[corev1.Pod]{At: s.Now, Object: pod}
	s.live, s.Pods = s.live[1:],
		append(s.Pods, change, change, evidence.Change[corev1.Pod]{At: s.Now, Object: pod, Deleted: true})
	return s
}

const eviction = "EvictionByEvictionAPI"

// cycles starts a router on a and ends the older one, once a minute.
func (s *story) cycles(count int, reason string, hash func(int) string) *story {
	for i := range count {
		s.start("a", hash(i)).
			after(35 * time.Second).
			available(corev1.ConditionTrue).
			after(25 * time.Second).
			stop(reason).
			available(corev1.ConditionFalse)
	}
	return s
}

func sameHash(int) string { return "old" }

func TestJudge(t *testing.T) {
	lost := begin().cycles(3, eviction, sameHash)
	lost.Gap = evidence.GapOf(evidence.ErrWatchLost)
	for name, c := range map[string]struct {
		story  *story
		want   verdict.Verdict
		reason string
	}{
		"three victims": {
			begin().cycles(3, eviction, sameHash), verdict.Reproduced, "router-1, router-2, router-3 shared",
		},
		"spread at once": {
			begin().start("b", "old").after(time.Hour), verdict.NotReproduced, "The routers spread",
		},
		"a single eviction": {
			begin().cycles(1, eviction, sameHash).start("b", "old").after(time.Hour), verdict.NotReproduced, "no loop",
		},
		"two evictions": {
			begin().cycles(2, eviction, sameHash).start("b", "old").after(time.Hour), verdict.NotReproduced, "no loop",
		},
		"the evictor is off": {begin().start("a", "old").after(time.Hour), verdict.NotReproduced, "share a node"},
		"three rollouts": {
			begin().cycles(3, eviction, func(i int) string { return fmt.Sprint(i) }).start("b", "2").after(time.Hour),
			verdict.NotReproduced, "spread",
		},
		"preempted, not evicted": {
			begin().cycles(3, "PreemptionByScheduler", sameHash), verdict.Inconclusive, "neither looped nor stayed",
		},
		"not quiet for long": {
			begin().start("b", "old").after(time.Minute), verdict.Inconclusive, "neither looped nor stayed",
		},
		"a stopped operator": {
			begin().start("a", "old").stalled(time.Hour), verdict.Inconclusive, "neither looped nor stayed",
		},
		"just woken": {
			begin().start("a", "old").stalled(time.Hour).after(time.Second), verdict.Inconclusive,
			"neither looped nor stayed",
		},
		"never a second router": {begin().after(time.Hour), verdict.Inconclusive, "neither looped nor stayed"},
		"one usable node": {
			begin().node("b", false).cycles(3, eviction, sameHash).after(time.Second).node("b", true),
			verdict.Inconclusive, "only one node",
		},
		"a lost watch": {lost, verdict.Inconclusive, "cannot be resumed"},
	} {
		if got := Judge(c.story.Observation); got.Verdict != c.want || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%s: got %s because %q, want %s because of %q", name, got.Verdict, got.Reason, c.want, c.reason)
		}
	}
}

func TestCycleAndOutageAreMeasured(t *testing.T) {
	NewWithT(t).Expect(Judge(begin().cycles(3, eviction, sameHash).Observation).Timings).
		To(HaveExactElements(HaveField("Seconds", 60.0), HaveField("Seconds", 35.0)))
}

func TestBallastLeavesEveryNodeFeasible(t *testing.T) {
	g, router := NewWithT(t), kube.Resources{MilliCPU: 50, Memory: 50}
	node := func(name string, percent int64) worker {
		return worker{
			name,
			name,
			kube.Resources{MilliCPU: 1000, Memory: 1000},
			kube.Resources{MilliCPU: 10 * percent, Memory: 10 * percent},
		}
	}
	onB := func(size int64) OmegaMatcher {
		return HaveKeyWithValue("b", HaveField("Memory", BeNumerically("~", size, 1)))
	}
	plan, err := planBallast([]worker{node("b", 20), node("a", 30)}, "a", router)
	g.Expect(plan.ballast, err).To(onB(350 + 380 - 200))
	plan, err = planBallast([]worker{node("a", 60), node("b", 20)}, "a", router)
	g.Expect(plan.ballast, err).To(onB(1000 - 50 - 200))
	plan, err = planBallast([]worker{node("a", 30), node("b", 80)}, "b", router)
	g.Expect(plan.home, err).To(Equal("a"))
	g.Expect(plan.ballast).To(onB(0))
	g.Expect(planBallast([]worker{node("a", 75), node("b", 75)}, "a", router)).
		Error().
		To(MatchError(ContainSubstring("too full")))
}
