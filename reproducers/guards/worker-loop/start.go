package workerloop

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// This file says how long a worker may take to start, and whether its Machine says why it does not.

const (
	// repairAfter is how long auto-repair waits for a Node, unless an annotation says otherwise.
	repairAfter = 20 * time.Minute
	// physicalStart is for a physical host, whose firmware checks and reboots can take over half an hour.
	physicalStart = 40 * time.Minute
)

// annotated reads a timeout as HyperShift does: the pool's wins, and one that does not parse counts as none.
func (c cluster) annotated(pool hyperv1.NodePool, annotation string) (time.Duration, bool) {
	timeout, err := time.ParseDuration(cmp.Or(pool.Annotations[annotation], c.Annotations[annotation]))
	return timeout, err == nil && timeout > 0
}

// startAllowance is how long a pool's Machines may take to get a Node. It is never under the triage's own patience.
func (c cluster) startAllowance(pool hyperv1.NodePool) time.Duration {
	allowed, own := c.annotated(pool, hyperv1.MachineHealthCheckNodeStartupTimeoutAnnotation)
	platform := pool.Spec.Platform
	physical := platform.Type == hyperv1.AgentPlatform ||
		platform.AWS != nil && strings.Contains(platform.AWS.InstanceType, ".metal")
	switch {
	case own:
	case physical && pool.Spec.Management.AutoRepair:
		allowed = repairAfter
	case physical:
		allowed = physicalStart
	}
	return max(allowed, c.hub.Patience)
}

// allowance is how long one Machine may be without a healthy Node.
func (c cluster) allowance(pool hyperv1.NodePool, w worker) time.Duration {
	switch {
	case w.Status.NodeRef != nil:
		allowed, _ := c.annotated(pool, hyperv1.MachineHealthCheckTimeoutAnnotation)
		return max(allowed, c.hub.Patience)
	// A pool's longer allowance is for a slow start, not for one that fails.
	case w.complains():
		return c.hub.Patience
	}
	return c.startAllowance(pool)
}

// infrastructure is the provider's word on the Machine. Ready sums up more than that, so it only stands in.
func (w worker) infrastructure() workerCondition {
	return cmp.Or(w.graded("InfrastructureReady"), w.graded("Ready"))
}

// Providers name their failures as they like, so it is the steps of an ordinary start that are listed.
var (
	failureReason = regexp.MustCompile(`Fail|Error|Missing`)
	// A Node's trouble, which Ready sums up too, is not the provider's.
	ordinaryReason = regexp.MustCompile(`^$|^Wait|^NotFound$|ing$|Started$|InProgress|NotReady$|NotYet|Node`)
)

// blames reports a condition that gives a reason for which an instance does not start, known to us or not.
func (c workerCondition) blames() bool {
	return c.Status == metav1.ConditionFalse && (c.Severity == "Error" ||
		slices.ContainsFunc(strings.Split(c.Reason, ","), func(reason string) bool {
			return failureReason.MatchString(reason) && !strings.Contains(reason, "Node") ||
				c.Severity != "Info" && !ordinaryReason.MatchString(reason)
		}))
}

func (w worker) complains() bool {
	return w.Status.NodeRef == nil && (w.infrastructure().blames() || awaitsAHost([]worker{w}, metav1.Condition{}))
}

// givenUp is why the provider will not try again to start the Machine, or empty.
func (w worker) givenUp() string {
	old := w.Status.Deprecated.V1Beta1
	if w.Status.NodeRef != nil {
		return ""
	}
	return oneLine(cmp.Or(w.Status.FailureMessage, old.FailureMessage, w.Status.FailureReason, old.FailureReason))
}

// starting reports a Machine that has never had a Node.
func (w worker) starting() bool {
	return w.Status.NodeRef == nil && w.condition("NodeHealthy").Status != metav1.ConditionTrue
}
