package aws

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sethvargo/go-retry"
)

var errUnsettled = errors.New("the account has not settled")

// Record takes the inventory to check after teardown. A new resource can be missing from a list for a while,
// so it searches until two passes in a row agree and none failed, or patience runs out.
func (c *Client) Record(ctx context.Context, cluster Cluster, patience time.Duration) Inventory {
	var recorded Inventory
	passes := 0
	c.untilSettled(ctx, patience, func(ctx context.Context) bool {
		known, found := len(recorded.Resources), c.Inventory(ctx, cluster)
		recorded.Add(found.Resources...)
		recorded.Gaps = found.Gaps
		passes++
		return passes > 1 && known == len(recorded.Resources) && len(found.Gaps) == 0
	})
	return recorded
}

// LeakReport says how each of a cluster's resources ended: gone, leaked or unknown.
type LeakReport struct {
	Statuses []Status `json:"resources"`
	// Gaps are failed searches, before or after teardown. What they missed was never checked.
	Gaps []Gap `json:"gaps,omitempty"`
}

// CheckLeaks asks for each recorded resource by its ID, and searches again for any that came later. It only reads.
// AWS answers from the past, so "all gone" must hold twice in a row, and nothing has leaked until patience runs out.
func (c *Client) CheckLeaks(
	ctx context.Context, cluster Cluster, recorded Inventory, patience time.Duration,
) LeakReport {
	cluster.LoadBalancerHosts = nil // From here on, an unmatched host is the hoped-for answer.
	known := Inventory{Resources: slices.Clone(recorded.Resources)}
	var report LeakReport
	wasClean := false
	c.untilSettled(ctx, patience, func(ctx context.Context) bool {
		found := c.Inventory(ctx, cluster)
		known.Add(found.Resources...)
		report = LeakReport{Gaps: found.Gaps}
		for _, r := range known.Resources {
			status := c.Status(ctx, r)
			if status.Presence == Present {
				status.Presence = Leaked
			}
			report.Statuses = append(report.Statuses, status)
		}
		clean := report.Err() == nil
		settled := clean && wasClean
		wasClean = clean
		return settled
	})
	report.Gaps = append(report.Gaps, recorded.Gaps...)
	if ctx.Err() != nil {
		report.interrupt(context.Cause(ctx))
	}
	return report
}

// interrupt withdraws what a check that was cut short cannot know: a resource may have been about to go.
func (r *LeakReport) interrupt(why error) {
	for i, status := range r.Statuses {
		if status.Presence == Leaked {
			r.Statuses[i].Presence, r.Statuses[i].Detail = Unknown, why.Error()
		}
	}
	r.Gaps = append(r.Gaps, Gap{"resource", why.Error()})
}

// untilSettled repeats a pass until it returns true, ctx ends, or patience has run out and two passes were made.
func (c *Client) untilSettled(ctx context.Context, patience time.Duration, pass func(context.Context) bool) {
	deadline, passes := time.Now().Add(patience), 0
	// The caller learns the outcome from its last pass and from ctx.
	_ = retry.Constant(ctx, c.options.Poll, func(ctx context.Context) error {
		last := passes > 0 && time.Now().After(deadline)
		passes++
		if pass(ctx) || last {
			return nil
		}
		return retry.RetryableError(errUnsettled)
	})
}

// With returns the resources that ended one way.
func (r LeakReport) With(presence Presence) []Status {
	return slices.DeleteFunc(slices.Clone(r.Statuses), func(s Status) bool { return s.Presence != presence })
}

// Leaks names each resource that stayed.
func (r LeakReport) Leaks() []string {
	var names []string
	for _, status := range r.With(Leaked) {
		names = append(names, status.String())
	}
	return names
}

// Doubts says what could not be checked, one line a cause.
func (r LeakReport) Doubts() []string {
	var causes []string
	subjects := map[string][]string{}
	add := func(cause, subject string) {
		if subjects[cause] == nil {
			causes = append(causes, cause)
		}
		subjects[cause] = append(subjects[cause], subject)
	}
	for _, status := range r.With(Unknown) {
		add(status.Detail, status.Resource.String())
	}
	for _, gap := range r.Gaps {
		add(gap.Cause, "any "+string(gap.Kind))
	}
	doubts := make([]string, len(causes))
	for i, cause := range causes {
		subject := subjects[cause][0]
		if more := len(subjects[cause]) - 1; more > 0 {
			subject += fmt.Sprintf(" and %d more", more)
		}
		doubts[i] = fmt.Sprintf("could not check %s (%s)", subject, cause)
	}
	return doubts
}

// Err is nil only if every resource is known to be gone.
func (r LeakReport) Err() error {
	problems := r.Doubts()
	if leaks := r.Leaks(); len(leaks) > 0 {
		problems = slices.Insert(problems, 0, "left in AWS: "+strings.Join(leaks, ", "))
	}
	if len(problems) == 0 {
		return nil
	}
	return errors.New(strings.Join(problems, "; "))
}
