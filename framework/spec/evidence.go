package spec

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/internal/redact"
)

// What a case keeps beside the clusters' objects.
const (
	observationFile = "observation.json"
	logsDir         = "logs"
	// observationLimit and logLimit are in bytes. Of a longer log, the end is kept.
	observationLimit = 4 << 20
	logLimit         = 512 << 10
)

func (s *session) saveEvidence(ctx context.Context, r *Run) error {
	if s.topology == nil {
		return nil
	}
	snapshots := r.kept
	for _, taken := range s.topology.Evidence(ctx) {
		if !slices.ContainsFunc(r.kept, func(kept *evidence.Snapshot) bool { return kept.Cluster == taken.Cluster }) {
			snapshots = append(snapshots, taken)
		}
	}
	job := fmt.Sprintf("%s_%d", r.result.Release, s.job.Repeat)
	if r.result.Build != "" {
		job = url.PathEscape(r.result.Build) + "_" + job
	}
	r.result.Evidence = filepath.Join(report.EvidenceDir, s.job.Bug, job, r.result.Case)
	dir := filepath.Join(s.batch.Config.Artifacts, r.result.Evidence)
	timers, err := json.Marshal(s.env.Config.Timers)
	errs := []error{err, os.MkdirAll(dir, 0o755), saveObservation(dir, r.seen), s.saveLogs(filepath.Join(dir, logsDir))}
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

// saveLogs copies from the lab's folder, which is where its kubeconfig lies, and which goes with the lab.
func (s *session) saveLogs(dir string) error {
	if s.lab == nil {
		return nil
	}
	var errs []error
	for _, name := range s.lab.Logs {
		// The names come from a cluster, and must not bring any other file into the published folder.
		if !labinfo.LogName.MatchString(name) {
			continue
		}
		end, err := readEnd(filepath.Join(s.labDir(), name))
		if err == nil && end != "" {
			err = errors.Join(os.MkdirAll(dir, 0o755),
				os.WriteFile(filepath.Join(dir, filepath.Base(name)), []byte(redact.Text(end)), 0o644))
		}
		if !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// keyEnd is the rest of a private key whose first line was cut off, without which its shape is not known.
var keyEnd = regexp.MustCompile(`^[^-]*-----END [A-Z ]*PRIVATE KEY-----`)

func readEnd(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return "", err
	}
	end, err := io.ReadAll(io.NewSectionReader(file, max(size-logLimit, 0), min(size, logLimit)))
	if size <= logLimit {
		return string(end), err
	}
	_, lines, _ := strings.Cut(string(end), "\n")
	// The file may itself have lost its beginning, so how much is missing is not known.
	return "[the beginning is left out]\n" + keyEnd.ReplaceAllString(lines, ""), err
}
