package runner

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/internal/socket"
)

const labWatchInterval = 100 * time.Millisecond

var errLabGone = errors.New("the lab has failed")

// whileLabIsWell returns a context that ends once part of the lab has failed. No verdict
// can follow that, so a case need not wait out its time-outs.
func (s *session) whileLabIsWell(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if s.lab == nil {
		return ctx, cancel
	}
	go func() {
		defer cancel()
		for {
			info, err := s.askLab(ctx, s.env.Name)
			if s.checkDisk() != nil || s.labDied(err) || info.Objections(s.reproducer.Component) != nil {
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

// whileLabLives returns a context that ends, with errLabGone, once the job's own lab has died or filled its disk.
func (s *session) whileLabLives(ctx context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	if s.own != nil {
		go wait.UntilWithContext(ctx, func(ctx context.Context) {
			if _, err := s.askLab(ctx, s.env.Name); s.labDied(err) || s.checkDisk() != nil {
				cancel(errLabGone)
			}
		}, labWatchInterval)
	}
	return ctx, cancel
}

// askLab takes a hub that has died for an error.
func (s *session) askLab(ctx context.Context, namespace string) (labinfo.Info, error) {
	info, err := s.channel.Info(ctx, namespace)
	if info.HubDown {
		return info, errors.Join(socket.ErrGone, errors.New(strings.Join(info.Failures, "\n")))
	}
	return info, err
}

// checkDisk reports that the lab's disk has been full, even if there is room again: what was lost stays lost.
func (s *session) checkDisk() error {
	if err := labinfo.CheckDisk(s.channel.Dir); err != nil {
		s.diskFull.Store(&err)
	}
	if err := s.diskFull.Load(); err != nil {
		return *err
	}
	return nil
}

// endLab stops the job's own lab. Its folder stays if anything of it does, and is then listed as left behind.
func (s *session) endLab() error {
	s.own.Stop()
	if _, err := os.Stat(s.own.Dir); err != nil {
		return nil
	}
	return s.batch.Ledger(s.job).Add(ledger.Entry{
		Action: ledger.Create, Object: ledger.Ref{Kind: "Lab", Name: s.own.Dir},
		Problem: "its files could not be removed, or its processes ended",
	})
}

// labDied reports that err shows the run's own lab to be gone. Nothing starts its hub again.
func (s *session) labDied(err error) bool {
	return s.own != nil && errors.Is(err, socket.ErrGone)
}
