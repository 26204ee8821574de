package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/internal/sweep"
	"github.com/ocp-repro/ocp-repro/framework/internal/trial"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/wait"
	"github.com/ocp-repro/ocp-repro/internal/redact"
	"github.com/ocp-repro/ocp-repro/internal/self"
	"github.com/ocp-repro/ocp-repro/internal/shell"
)

// StartLab starts a lab on this machine for some topologies.
type StartLab func(context.Context, config.Config, release.Version, ...string) (labinfo.Lab, error)

// session is one job's hub and topology, which its cases share.
type session struct {
	batch      schedule.Batch
	job        schedule.Job
	reproducer *catalogue.Reproducer
	startLab   StartLab
	progress   io.Writer

	current  atomic.Pointer[trial.Case]
	diskFull atomic.Pointer[error]
	started  time.Time
	env      *topology.Env
	// own is the job's own lab, or nil.
	own *labinfo.Lab
	// channel leads to the lab, and lab is what that has said. Both are nil on a real hub.
	channel   *labinfo.Client
	lab       *labinfo.Info
	mce       release.Version
	operators []verdict.Component
	topology  topology.Topology
	built     bool
	// broken is the result of the case in which setting up failed. Later cases repeat it rather than try again.
	broken      *verdict.Result
	reproduced  bool
	interrupted bool
	labGone     bool
	// refused is set when the hub would not take one of the topology's objects.
	refused bool
	// unresponsive is set when the last case ended without signs of life.
	unresponsive bool
}

// logf prints a line of progress, after any steps that the spec has announced.
func (s *session) logf(format string, args ...any) {
	if r := s.current.Load(); r != nil {
		r.NoteSteps()
	}
	s.Print(format, args...)
}

func (s *session) Print(format string, args ...any) {
	name := s.job.Bug + " " + cmp.Or(s.batch.Label.Caption, s.job.Release.Version.String())
	if s.batch.Config.Repeat > 1 || s.job.Repeat > 1 {
		name += fmt.Sprintf(" #%d", s.job.Repeat)
	}
	fmt.Fprintf(s.progress, "[%s %5.1fs] %s\n", name, time.Since(s.started).Seconds(),
		report.Printable(fmt.Sprintf(format, args...)))
}

func (s *session) paced(ctx context.Context) context.Context {
	return wait.WithPace(ctx,
		wait.Pace{Interval: s.batch.Config.Timeouts.Poll, Log: func(line string) { s.logf("  %s", line) }})
}

// Store masks all but the suite's own words, which a password such as "live" must not change.
func (s *session) Store(result verdict.Result) error {
	m, err := redact.Struct(result)
	if err != nil {
		return err
	}
	m.Bug, m.Case, m.Title, m.Target, m.Evidence = result.Bug, result.Case, result.Title, result.Target, result.Evidence
	m.Release, m.ResolvedRelease, m.Stage = result.Release, result.ResolvedRelease, result.Stage
	m.Verdict, m.Expectation, m.Outcome = result.Verdict, result.Expectation, result.Outcome
	m.Faults = result.Faults
	m.Build, m.Column, m.Placed = result.Build, result.Column, result.Placed
	m.FaultyComponent, m.JiraComponent, m.About = result.FaultyComponent, result.JiraComponent, result.About
	for i, c := range result.Components {
		if c.Source != verdict.StandIn {
			c.Source = m.Components[i].Source
		}
		m.Components[i] = c
	}
	return s.batch.Update(func(run *report.Run) { run.Put(m) })
}

// reachHub starts the lab if that is the target, and learns what kind of hub it has.
func (s *session) reachHub(ctx context.Context, r *trial.Case) {
	if s.env != nil {
		return
	}
	env, cfg := s.batch.Env(s.job), s.batch.Config
	if cfg.Target == config.TargetLab {
		r.Stage(verdict.Preflight, "starting the lab")
		if s.job.Borrows() { // It runs no other build, so need not read their sources.
			cfg.Builds = map[string]config.Build{env.Component: cfg.Builds[env.Component]}
		}
		own, err := s.startLab(ctx, cfg, s.job.Release.Version, s.reproducer.Topology)
		r.Must(err)
		s.own, cfg = &own, own.Config
		s.channel, err = labinfo.Dial(own.Dir)
		r.Must(err)
	}
	cfg.LearnCredentials()
	env.Config, s.mce = cfg.Clusters(), s.batch.GivenMCE()
	if env.Config.Kubeconfig != "" { // Otherwise each case borrows its hub.
		s.connect(ctx, r, env)
	}
	if s.channel != nil {
		info, err := s.channel.Info(ctx, env.Name)
		r.Must(err)
		s.lab = &info
	}
	s.env = env
}

func (s *session) connect(ctx context.Context, r *trial.Case, env *topology.Env) {
	var err error
	r.Stage(verdict.Preflight, "checking the hub")
	env.Hub, err = kube.Connect(env.Config.Kubeconfig, s.batch.Ledger(s.job))
	if r.Must(err); s.channel == nil {
		s.channel, err = labinfo.Behind(ctx, env.Hub)
		r.Must(err)
	}
	s.mce, err = topology.MCEVersion(ctx, env.Hub)
	r.Must(err)
	s.operators = topology.HubOperators(ctx, env.Hub, s.mce)
}

func (s *session) build(ctx context.Context, r *trial.Case) {
	if s.built {
		return
	}
	planned, err := s.reproducer.NewTopology(s.env)
	r.Must(err)
	checklist := &topology.Checklist{Env: s.env}
	if wanted, err := release.ParseVersion(s.batch.Config.MCE); err == nil {
		checklist.Require(wanted.Covers(s.mce), "MCE %s was asked for, and the hub has %q", wanted, s.mce)
	}
	planned.Preflight(ctx, checklist)
	r.Must(checklist.Err())
	r.Stage(verdict.Provision, "building the %s topology as %s", s.reproducer.Topology, s.env.Name)
	if borrower, borrows := planned.(labinfo.Borrower); borrows {
		borrower.UseLab(s.channel, r)
	} else if s.batch.Config.Target == config.TargetLive {
		r.Must(s.env.Hub.OpenMirror(ctx, s.env.Expires()))
	}
	s.topology, r.Topology = planned, planned
	err = planned.Build(ctx)
	s.refused = apierrors.IsBadRequest(err) || apierrors.IsInvalid(err) || meta.IsNoMatchError(err)
	r.Must(err)
	// A case may destroy its cluster, and what the lab says of it goes too.
	r.Must(s.ReadLab(ctx))
	s.built = true
}

func (s *session) ReadLab(ctx context.Context) error {
	if s.lab == nil || s.topology == nil {
		return nil
	}
	info, err := s.askLab(ctx, s.namespace())
	s.lab.Merge(info)
	if full := s.checkDisk(); full != nil {
		s.lab.Merge(labinfo.Info{Failures: []string{full.Error()}})
		return errors.Join(full, err)
	}
	return err
}

// namespace holds the topology's clusters.
func (s *session) namespace() string { return cmp.Or(s.topology.Installed().Namespace, s.env.Name) }

// discard throws away a topology that no two cases share, with all that the lab said of it.
func (s *session) discard() {
	borrower, ok := s.topology.(labinfo.Borrower)
	if !ok {
		return
	}
	if err := borrower.Discard(); err != nil {
		s.logf("ERROR: %v", err)
	}
	s.topology, s.built, s.broken = nil, false, nil
	s.lab = &labinfo.Info{Offered: s.lab.Offered}
}

// close sweeps the ledger and ends the lab. It takes no context: an interrupt is when it matters most.
func (s *session) close() {
	borrows := s.job.Borrows() // The lab gives that back as it ends.
	// A component that hangs would only hold up the removal of what goes with the lab.
	goesWithLab := s.labGone || s.own != nil && (s.unresponsive || s.diskFull.Load() != nil)
	if !goesWithLab && s.env != nil && !s.batch.Config.Keep && !borrows {
		s.logf("%s: removing what the run made", verdict.Teardown)
		ctx, cancel := s.whileLabLives(s.paced(context.Background()))
		if err := sweep.Run(ctx, s.env.Config.Sweep(), s.batch.Ledger(s.job)); err != nil {
			s.logf("ERROR: %v", err)
		}
		goesWithLab = errors.Is(context.Cause(ctx), errLabGone)
		cancel(nil)
		s.logf("%s: ended", verdict.Teardown)
	}
	if goesWithLab {
		if err := s.batch.Ledger(s.job).Forget(); err != nil {
			s.logf("ERROR: %v", err)
		}
	}
	if s.own != nil {
		if err := s.endLab(); err != nil {
			s.logf("ERROR: %v", err)
		}
	}
}

// access says how to reach what --keep left.
func (s *session) access() string {
	lines := []string{"Kept as asked. The hub: export KUBECONFIG=" + shell.Word(s.env.Config.Kubeconfig)}
	for _, guest := range s.topology.Guests() {
		lines = append(lines, "The "+guest.Name+": "+guest.Access(shell.Word(s.env.Config.Kubeconfig)))
	}
	if cfg := s.env.Config; s.own == nil && s.reproducer.Topology == "hive" && cfg.Hive.Reuse == "" {
		lines = append(lines, fmt.Sprintf("Hive deletes the spoke %s after its creation. To keep it longer: "+
			"oc annotate -n %s clusterdeployment %[2]s hive.openshift.io/delete-after-",
			cmp.Or(cfg.Hive.DeleteAfter, s.env.Lifetime()), s.env.Name))
	}
	if s.own == nil {
		lines = append(lines, "It expires at "+s.env.Expires().Format(time.RFC3339)+
			": "+self.Name+" cleanup --expired then removes it, and so may an AWS account's pruner.",
			"To remove it all: "+self.Name+" cleanup --config FILE --artifacts "+shell.Word(s.batch.Config.Artifacts))
	}
	return strings.Join(lines, "\n")
}
