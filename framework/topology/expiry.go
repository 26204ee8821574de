package topology

import (
	"cmp"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

// ExpiryTag is the tag by which OpenShift CI's pruner finds what to delete in an AWS account.
const ExpiryTag = "expirationDate"

// Lifetime is how long the clusters may stand. Unless the user sets it, no case can outlast it: a cluster that is
// pruned under a case would look broken.
func (e *Env) Lifetime() time.Duration {
	limits := e.Config.Timeouts
	cases := time.Duration(e.Cases) * limits.Case
	if limits.Run > 0 {
		cases = min(cases, limits.Run)
	}
	// What remains after a teardown gets a second one.
	return cmp.Or(e.Config.ExpireAfter, max(config.UsualLifetime, e.Config.Hive.DeleteAfter, cases+2*limits.Teardown))
}

// Expires is when the lifetime ends, rounded up to the minute. It counts from the first call.
func (e *Env) Expires() time.Time {
	if e.expires.IsZero() {
		e.expires = time.Now().Add(e.Lifetime() + time.Minute).UTC().Truncate(time.Minute)
	}
	return e.expires
}

// AWSTags go on all that the run asks for in AWS. The pruner compares the expiry as text with its own time in UTC.
func (e *Env) AWSTags() map[string]string {
	return map[string]string{ledger.RunLabel: e.Config.RunID, ExpiryTag: e.Expires().Format("2006-01-02T15:04-07:00")}
}
