package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/trial"
	"github.com/ocp-repro/ocp-repro/internal/redact"
	"github.com/ocp-repro/ocp-repro/internal/socket"
)

// What a case keeps beside the clusters' objects.
const (
	observationFile = "observation.json"
	logsDir         = "logs"
	// observationLimit is in bytes.
	observationLimit = 4 << 20
)

func (s *session) saveEvidence(ctx context.Context, r *trial.Case) error {
	if s.topology == nil {
		return nil
	}
	snapshots := r.Kept
	for _, taken := range s.topology.Evidence(ctx) {
		if !slices.ContainsFunc(r.Kept, func(kept *evidence.Snapshot) bool { return kept.Cluster == taken.Cluster }) {
			snapshots = append(snapshots, taken)
		}
	}
	job := fmt.Sprintf("%s_%d", r.Result.Release, s.job.Repeat)
	if r.Result.Build != "" {
		job = url.PathEscape(r.Result.Build) + "_" + job
	}
	r.Result.Evidence = filepath.Join(report.EvidenceDir, s.job.Bug, job, r.Result.Case)
	dir := filepath.Join(s.batch.Config.Artifacts, r.Result.Evidence)
	timers, err := json.Marshal(s.env.Config.Timers)
	errs := []error{
		err,
		os.MkdirAll(dir, 0o755),
		saveObservation(dir, r.Seen),
		r.SaveStory(ctx, dir),
		s.saveLogs(ctx, filepath.Join(dir, logsDir)),
	}
	for _, snapshot := range snapshots {
		root := filepath.Join(dir, snapshot.Cluster)
		errs = append(errs, snapshot.Write(root), os.WriteFile(filepath.Join(root, evidence.TimersFile), timers, 0o644))
	}
	return errors.Join(errs...)
}

func saveObservation(dir string, seen []byte) error {
	if seen == nil {
		return nil
	}
	if len(seen) > observationLimit {
		note := fmt.Appendf(nil, "The judge saw %d bytes, and at most %d are saved.\n", len(seen), observationLimit)
		return os.WriteFile(filepath.Join(dir, "observation-not-saved.txt"), note, 0o644)
	}
	masked, err := redact.JSON(seen)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, observationFile), masked, 0o644)
}

func (s *session) saveLogs(ctx context.Context, dir string) error {
	if s.lab == nil {
		return nil
	}
	logs, err := s.channel.Logs(ctx, labinfo.Query{Namespace: s.namespace()})
	if errors.Is(err, socket.ErrGone) { // The result says so.
		return nil
	}
	for _, log := range logs {
		if log.Text != "" {
			err = errors.Join(err, os.MkdirAll(dir, 0o755),
				os.WriteFile(filepath.Join(dir, filepath.Base(log.Name)), []byte(redact.Text(log.Text)), 0o644))
		}
	}
	return err
}
