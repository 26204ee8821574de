package pool

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"os"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

// server is an API server with an etcd of its own, so that its history has no other cluster's writes.
type server struct {
	key string
	// life ends, with the cause, when the server has died or is thrown away.
	life context.Context
	end  context.CancelCauseFunc

	// The pool's lock guards these. ready closes once the server is started, or is clean again.
	ready chan struct{}
	lent  bool
	used  time.Time

	plane *plane.Plane
	// clean is what every borrower finds.
	clean *plane.State
}

// run starts the server, and removes it once its life has ended.
func (s *server) run(dir string, want Want, started func()) {
	host := &plane.Host{Log: log.New(io.Discard, "", 0)}
	if err := s.start(host, dir, want); err != nil {
		s.end(err)
	}
	started()
	if <-s.life.Done(); s.plane != nil {
		s.plane.Stop()
	}
	host.Close()
	_ = os.RemoveAll(host.Dir) // Whatever stays goes with the pool's folder.
}

func (s *server) start(host *plane.Host, dir string, want Want) (err error) {
	options := plane.Options{Name: "a pooled cluster", APIOnly: true, Failed: s.end}
	if err := json.Unmarshal(want.CRDs, &options.CRDs); err != nil {
		return err
	}
	if host.Dir, err = os.MkdirTemp(dir, ""); err != nil {
		return err
	}
	if err := host.Open(s.life); err != nil {
		return err
	}
	if s.plane, err = host.StartWith(s.life, want.Binaries, options); err != nil {
		return err
	}
	s.plane.CRDs = nil // They are large, and needed no more.
	if err := s.plane.AwaitOwnerKinds(s.life); err != nil {
		return err
	}
	s.clean, err = s.plane.Save(s.life)
	return err
}

// restore undoes all that a borrower did, or else ends the server.
func (s *server) restore() {
	if err := s.plane.RollBack(s.life, s.clean); err != nil {
		s.end(err)
	}
}

// isReady is for the holder of the pool's lock.
func (s *server) isReady() bool {
	select {
	case <-s.ready:
		return s.life.Err() == nil
	default:
		return false
	}
}
