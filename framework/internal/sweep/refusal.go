package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// Refusal is why a cleanup changed nothing: it was given the wrong run.
type Refusal struct{ error }

// checkKnown is for an id of which the hub has nothing. A mistyped id, or the wrong hub, looks the same.
func (c *Cleanup) checkKnown(ctx context.Context) error {
	run := c.book.Run
	// Nobody types a Prow job's id, and its run may have ended before it touched the hub.
	if run == "" || run == config.JobRunID() || c.book.Knows() {
		return nil
	}
	if swept, err := c.hub.HasReceipt(ctx, run); swept || err != nil {
		return err
	}
	others, err := c.hub.Runs(ctx)
	if err != nil {
		return err
	}
	return Refusal{fmt.Errorf("the hub %s has no record of run %s: check the id and the hub, unless the run was "+
		"cleaned up hours ago. The runs that it has: %s",
		c.hub.Address(), run, cmp.Or(strings.Join(slices.Sorted(maps.Keys(others)), ", "), "none"))}
}

// checkEnded watches the heartbeats rather than reading their times, which are from another machine's clock.
func (c *Cleanup) checkEnded(ctx context.Context) error {
	pending, err := c.book.Pending()
	if err != nil {
		return err
	}
	beats, err := c.hub.Runs(ctx)
	maps.DeleteFunc(beats, func(run, beat string) bool {
		listed := slices.ContainsFunc(pending, func(e ledger.Entry) bool { return e.Run == run })
		return beat == "" || run != c.book.Run && !listed
	})
	if err != nil || len(beats) == 0 {
		return err
	}
	patience, began := max(5*kube.HeartbeatInterval, 6*c.config.Timeouts.Poll), time.Now()
	err = wait.For(ctx, "proof that the run has ended", patience+lookTimeout, func(ctx context.Context) error {
		asked := time.Now()
		later, err := c.hub.Runs(ctx)
		for run, beat := range beats {
			if later[run] != "" && later[run] != beat {
				return wait.Stop(Refusal{fmt.Errorf("run %s is still going: interrupt it, and it cleans up", run)})
			}
		}
		if err == nil && asked.Sub(began) < patience {
			return fmt.Errorf("its heartbeat must stand still for %s", patience)
		}
		return err
	})
	if refusal, refused := errors.AsType[Refusal](err); refused {
		return refusal
	} else if err != nil || c.config.DryRun {
		return err
	}
	for run := range beats {
		err = errors.Join(err, c.hub.MarkEnded(ctx, run))
	}
	return err
}
