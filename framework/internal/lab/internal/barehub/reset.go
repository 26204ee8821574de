package barehub

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// furnish gives the hub the CRDs of one component and of no other, and saves the state that its cases start from.
func (s *server) furnish(ctx context.Context, name string) (err error) {
	hub := s.fleet.Hub
	if s.furnishedFor == name {
		return nil
	}
	s.furnishedFor = ""
	if s.empty == nil {
		s.empty, err = hub.Save(ctx)
	} else {
		err = hub.RollBack(ctx, s.empty)
	}
	if err != nil {
		return err
	}
	if err := hub.AddCRDs(ctx, s.fleet.Launcher.TakingTurns()[name]); err != nil {
		return err
	}
	if s.furnished, err = hub.Save(ctx); err == nil {
		s.furnishedFor = name
	}
	return err
}

// reset undoes a case whose programs have ended. If that fails, the next case starts over from the empty hub.
func (s *server) reset(ctx context.Context) error {
	if s.furnishedFor == "" {
		return nil
	}
	err := errors.Join(s.fleet.Hub.RollBack(ctx, s.furnished), s.removeFiles())
	if err != nil {
		s.furnishedFor = ""
	}
	return err
}

// removeFiles takes away the component's folders, logs and requests, of which the case has saved its evidence.
func (s *server) removeFiles() error {
	hub, own := s.fleet.Hub, regexp.MustCompile(`^`+regexp.QuoteMeta(s.furnishedFor)+`-\d+(\.log)?$`)
	entries, err := os.ReadDir(hub.Dir)
	for _, entry := range entries {
		if own.MatchString(entry.Name()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(hub.Dir, entry.Name())))
		}
	}
	if failed := os.Truncate(hub.AuditLog(), 0); !errors.Is(failed, fs.ErrNotExist) {
		return errors.Join(err, failed)
	}
	return err
}
