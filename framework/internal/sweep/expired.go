package sweep

import (
	"context"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// Ending is what became of one expired run.
type Ending struct {
	Run       string
	Remaining []string
	// Err is a Refusal if the run was left alone.
	Err error
}

// Expired cleans up each run that is past its expiry on the hub, one after the other, and tells of each as it ends.
// Its own error says why it could not look for them.
func Expired(ctx context.Context, cfg config.Config, hub *kube.Cluster, tell func(Ending)) error {
	tried := map[string]bool{}
	for {
		// Asked anew each time: a teardown is long, and an expiry may have been lifted meanwhile.
		looking, cancel := context.WithTimeout(ctx, lookTimeout)
		runs, err := hub.Expired(looking)
		cancel()
		runs = slices.DeleteFunc(runs, func(run string) bool { return tried[run] })
		if err != nil || len(runs) == 0 {
			return err
		}
		tried[runs[0]] = true
		cfg.RunID, cfg.Artifacts = runs[0], ""
		ending := Ending{Run: cfg.RunID}
		var cleanup *Cleanup
		if cleanup, ending.Err = OpenCleanup(cfg); ending.Err == nil {
			if cfg.DryRun { // Run would skip this, and list a run that is going.
				ending.Err = cleanup.checkEnded(ctx)
			}
			if ending.Err == nil {
				ending.Remaining, ending.Err = cleanup.Run(ctx)
			}
			cleanup.Close()
		}
		tell(ending)
	}
}
