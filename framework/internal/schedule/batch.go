// Package schedule turns a build and some bugs into jobs, and keeps their results from the first to the last.
package schedule

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// maxRepeat keeps a slip of the finger from queueing days of work.
const maxRepeat = 1000

// Batch is the jobs of one build, under a checked configuration that names that build.
type Batch struct {
	Config config.Config
	Jobs   []Job
	Label  Label
	// UnderGinkgo is set when the ginkgo command shows failures, so that the jobs need not.
	UnderGinkgo bool
}

// Label tells a batch from the others of its run. A run of the configuration's own builds needs none.
type Label struct {
	// Caption is for lines of progress.
	Caption string
	// Build and Column go into the results of a build from a checkout, and Flags into the command that repeats one.
	Build, Column string
	Flags         []string
}

// Job is some cases of one bug, on one cluster.
type Job struct {
	Bug     string
	Cases   []string
	Release release.Release
	Repeat  int
	// Name is the job's namespace on the hub and its scope in the ledger.
	Name string
	// Lacks is the flag without which the job cannot run, or empty.
	Lacks string
	// Placed has the cases that were placed beforehand. The others are placed by the version that ran.
	Placed map[string]verdict.Placement
	// Explored is a fault to add to the spec's own, or nil.
	Explored *verdict.Fault `json:",omitempty"`
}

// NewBatch checks all input, and neither creates nor contacts anything. Its repeats follow some earlier ones.
func NewBatch(cfg config.Config, label Label, bugs []bug.Record, earlier int) (Batch, error) {
	cfg.Expect = cmp.Or(cfg.Expect, string(verdict.ExpectKnown))
	if cfg.Repeat > maxRepeat {
		return Batch{}, fmt.Errorf("repeat: %d is over the limit of %d", cfg.Repeat, maxRepeat)
	}
	releases, err := Releases(cfg)
	if err != nil {
		return Batch{}, err
	}
	batch := Batch{Config: cfg, Label: label}
	for _, record := range bugs {
		if !cfg.NoRehearsals || !IsRehearsal(cfg, record) {
			batch.add(record, releases, earlier)
		}
	}
	if batch.Jobs == nil {
		return Batch{}, errors.New("noRehearsals leaves no bug to run: give --release-image, or --component")
	}
	return batch, batch.check()
}

// Identified gives a run its id and its folder, unless it has them.
func Identified(cfg config.Config) (_ config.Config, err error) {
	cfg.RunID = cmp.Or(cfg.RunID, time.Now().UTC().Format("20060102-150405-")+strings.ToLower(rand.Text()[:4]))
	if err := CheckRunID(cfg.RunID); err != nil {
		return cfg, err
	}
	cfg.Artifacts, err = filepath.Abs(cmp.Or(cfg.Artifacts, filepath.Join("_artifacts", cfg.RunID)))
	return cfg, err
}

// CheckRunID refuses an id that cannot be a label's value.
func CheckRunID(id string) error {
	if validation.IsValidLabelValue(id) != nil {
		return fmt.Errorf(
			"runID: %q must be at most 63 letters, digits, dots and dashes, with a letter or digit at each end", id)
	}
	return nil
}

// Releases reads and checks the settings that name versions.
func Releases(cfg config.Config) (releases []release.Release, err error) {
	if _, err := release.ParseVersion(cfg.MCE); cfg.MCE != "" && err != nil {
		return nil, fmt.Errorf("mce: %w", err)
	}
	for version := range cfg.ReleaseImages {
		if _, err := release.ParseVersion(version); err != nil {
			return nil, fmt.Errorf("releaseImages: %w", err)
		}
	}
	texts := cfg.Release
	if texts == nil && cfg.ReleaseImage != "" {
		texts = []string{cfg.ReleaseImage}
	}
	for _, text := range texts {
		r, err := release.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("release: %w", err)
		}
		r.Image = cmp.Or(cfg.ReleaseImage, r.Image)
		i := slices.IndexFunc(releases,
			func(o release.Release) bool { return o.Version.String() == r.Version.String() })
		if i < 0 {
			releases = append(releases, r)
		} else if releases[i].Image != r.Image {
			return nil, fmt.Errorf("release: %s is given with two different images", r.Version)
		}
	}
	if cfg.ReleaseImage != "" && len(releases) > 1 {
		return nil, errors.New("releaseImage is one payload, but several releases are given")
	}
	return releases, nil
}

func (b *Batch) add(record bug.Record, releases []release.Release, earlier int) {
	var cases []string
	for _, c := range record.Cases {
		cases = append(cases, c.Name)
	}
	if releases == nil {
		releases = []release.Release{{Version: record.Reported}}
	}
	for _, r := range releases {
		for repeat := earlier + 1; repeat <= earlier+b.Config.Repeat; repeat++ {
			sum := sha256.Sum256(fmt.Appendln(nil, b.Config.RunID, b.Label.Build, record.Name, r.Version, repeat))
			b.Jobs = append(b.Jobs, Job{
				Bug: record.Name, Cases: cases, Release: r, Repeat: repeat, Name: fmt.Sprintf("repro-%x", sum[:4]),
				Lacks: b.lacks(record),
			})
		}
	}
}

// IsRehearsal reports that a stand-in would play the component at fault.
func IsRehearsal(cfg config.Config, record bug.Record) bool {
	_, isReal := cfg.Builds[record.Component]
	return cfg.Target == config.TargetLab && (!isReal || !component.Find(record.Component).RunsIn(record.Topology))
}

// Rehearses reports that a stand-in would play the component at fault in some job.
func (b Batch) Rehearses() bool {
	return slices.ContainsFunc(
		b.Runnable(),
		func(job Job) bool { return IsRehearsal(b.Config, catalogue.Find(job.Bug).Record) },
	)
}

// lacks is the flag that a bug needs whose component has no stand-in. A hub that may be a lab is asked later.
func (b Batch) lacks(record bug.Record) string {
	c := component.Find(record.Component)
	if c == nil || slices.Contains(c.StandIn, record.Topology) || !c.RunsIn(record.Topology) {
		return ""
	}
	build, isReal := b.Config.Builds[c.Name]
	switch {
	case b.Config.Target == config.TargetLive:
		if record.Topology == component.Bare {
			return "--target lab --component " + c.Name + "=PATH"
		}
	case !isReal:
		return "--component " + c.Name + "=PATH"
	case build.Checkout == "" && c.In(record.Topology).NeedsCRDs():
		return "--source " + c.Name + "=DIR"
	}
	return ""
}

// Runnable returns the jobs that lack nothing.
func (b Batch) Runnable() []Job {
	return slices.DeleteFunc(slices.Clone(b.Jobs), func(job Job) bool { return job.Lacks != "" })
}

// checkSources refuses to skip the cases of a build that was named: the run could pass without testing it.
func (b Batch) checkSources() error {
	for _, job := range b.Jobs {
		name := catalogue.Find(job.Bug).Component
		if job.Lacks != "" && b.Config.Target == config.TargetLab && b.Config.Component[name] != "" {
			return fmt.Errorf("%s needs the CRDs of %s, and its build has no source: add %s, or --fetch-sources for "+
				"an image, or choose other bugs", job.Bug, name, job.Lacks)
		}
	}
	return nil
}

func (b Batch) check() error {
	cfg := b.Config
	errs := []error{b.checkSources()}
	if cfg.Target == config.TargetLab && cfg.Keep && len(b.Runnable()) > 1 {
		errs = append(errs, errors.New("keep holds one lab open: choose one bug and one release"))
	}
	switch {
	case cfg.Debugs() && len(b.Runnable()) != 1:
		errs = append(errs, fmt.Errorf("a debugger follows one job, and %d could run: choose one bug and one release, "+
			"and give its component", len(b.Runnable())))
	case cfg.DebugComponent != "" && (cfg.Target != config.TargetLab || len(cfg.Builds) > 1):
		errs = append(errs, errors.New("debugComponent needs the lab, and no other real component, since that "+
			"lab cannot be isolated"))
	}
	if cfg.Procs > 1 && cfg.Hive.Reuse+cfg.HyperShift.Reuse != "" {
		errs = append(errs, errors.New("a reused cluster takes one job at a time: leave procs at 1"))
	}
	if cfg.Target == config.TargetLive && !cfg.DryRun {
		_, err := kube.LoadKubeconfig(cfg.Kubeconfig)
		errs = append(errs, err, b.checkRoom())
	}
	if cfg.Target == config.TargetLive || cfg.DryRun {
		for _, job := range slices.CompactFunc(slices.Clone(b.Jobs), func(a, b Job) bool { return a.Bug == b.Bug }) {
			_, err := catalogue.Find(job.Bug).NewTopology(b.Env(job))
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// Env is what a job's topology is built with, before there is a hub.
func (b Batch) Env(job Job) *topology.Env {
	return &topology.Env{
		Config:    b.Config.Clusters(),
		Name:      job.Name,
		Release:   job.Release,
		Component: catalogue.Find(job.Bug).Component,
		Cases:     len(job.Cases),
	}
}

// Borrows reports a job whose cases get their hubs from a pool.
func (job Job) Borrows() bool {
	return job.Lacks == "" && catalogue.Find(job.Bug).Topology == component.Bare
}

// Order is what such a job borrows.
func (b Batch) Order(job Job) (labinfo.Order, error) {
	planned, err := catalogue.Find(job.Bug).NewTopology(b.Env(job))
	if err != nil {
		return labinfo.Order{}, err
	}
	return planned.(labinfo.Borrower).Order(), nil
}

// Ledger is the part of the run's ledger that a job writes; for the zero Job, all of it.
func (b Batch) Ledger(job Job) ledger.Ledger {
	return ledger.Ledger{Dir: b.Config.Artifacts, Run: b.Config.RunID, Scope: job.Name}
}
