package spec

import (
	"context"
	"errors"
	"syscall"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/labinfo"
)

const labWatchInterval = 200 * time.Millisecond

// whileLabIsWell returns a context that ends once part of the lab has failed. No verdict
// can follow that, so a case need not wait out its time-outs.
func (s *session) whileLabIsWell(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if s.lab == nil {
		return ctx, cancel
	}
	hub, name := s.env.Hub, s.env.Name
	go func() {
		defer cancel()
		for {
			info, err := labinfo.Read(ctx, hub, name)
			if s.labDied(err) || info != nil && info.Objections(s.reproducer.Component) != nil {
				return
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(labWatchInterval):
			}
		}
	}()
	return ctx, cancel
}

// labDied reports that err shows the run's own lab to be gone. Nothing starts its hub again.
func (s *session) labDied(err error) bool {
	return s.stopLab != nil && errors.Is(err, syscall.ECONNREFUSED)
}
