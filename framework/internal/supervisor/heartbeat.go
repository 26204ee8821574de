package supervisor

import (
	"context"
	"sync"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

// beat shows on the hub that the run is going, so that no cleanup takes its clusters, until stop is called.
// Each job does so too: Ctrl-Z stops only the supervisor. A hub that cannot be reached is for the jobs to report.
func beat(cfg config.Config) (stop func()) {
	hub, err := kube.Connect(cfg.Kubeconfig, ledger.Ledger{})
	if err != nil {
		return func() {}
	}
	send := func(write func(context.Context, string) error) {
		ctx, cancel := context.WithTimeout(context.Background(), 2*kube.HeartbeatInterval)
		defer cancel()
		_ = write(ctx, cfg.RunID)
	}
	ended := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		for {
			select {
			case <-ended:
				return
			case <-time.After(kube.HeartbeatInterval):
				send(hub.Beat)
			}
		}
	})
	return func() {
		close(ended)
		beating.Wait()
		send(hub.MarkEnded)
	}
}
