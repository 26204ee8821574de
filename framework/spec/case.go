package spec

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/bug"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// evidenceTimeout bounds collection after a case, when its own context may have ended.
const evidenceTimeout = 2 * time.Minute

// run takes one case to its stored result.
func (s *session) run(ctx context.Context, caseName string) verdict.Result {
	if s.started.IsZero() {
		s.started = time.Now()
	}
	r := newRun(s, caseName)
	r.result.StartedAt = time.Now().UTC()
	ctx = s.paced(ctx)
	finding := attempt(ctx, func() verdict.Finding {
		if s.plan.Config.Keep && (s.reproduced || caseName == bug.Workaround) {
			r.Skip("--keep stops at the symptom")
		}
		if s.broken != nil {
			r.result.Stage = s.broken.Stage
			return s.broken.Finding
		}
		s.reachHub(ctx, r)
		s.checkNeeds(r)
		ctx, cancel := s.whileLabIsWell(ctx)
		defer cancel()
		s.build(ctx, r)
		r.Timeouts, r.Timers, r.result.Stage = s.env.Config.Timeouts, s.env.Config.Timers, verdict.Precondition
		return s.watched(ctx, r)
	})
	r.result.Finding, s.interrupted = finding, ctx.Err() != nil
	after, cancel := context.WithTimeout(context.WithoutCancel(ctx), evidenceTimeout)
	defer cancel()
	if finding.Verdict != verdict.Skipped {
		s.distrust(after, &r.result)
		if err := s.saveEvidence(after, r); err != nil {
			s.logf("ERROR: saving the evidence: %v", err)
		}
		if !s.built {
			s.broken = &r.result
		}
	}
	result := s.complete(r.result)
	s.reproduced = s.reproduced || result.Verdict == verdict.Reproduced
	if err := s.store(result); err != nil {
		s.logf("ERROR: saving the result: %v", err)
	}
	return result
}

func (s *session) checkNeeds(r *Run) {
	if s.lab == nil {
		return
	}
	switch component := s.reproducer.Component; s.reproducer.Case(r.result.Case).Needs {
	case bug.LiveHub:
		r.Skip("this case needs a real hub: use --target live")
	case bug.RealComponent:
		if !slices.Contains(s.lab.Offered, component) {
			r.Skip("this case needs the real %s, and the lab has a stand-in: use --component %s=PATH, or a real hub", component, component)
		}
	}
}

// distrust withdraws a verdict that was reached while part of the lab was down, or on an input that it guessed.
func (s *session) distrust(ctx context.Context, result *verdict.Result) {
	if err := s.readLab(ctx); s.labDied(err) {
		s.labGone, result.Finding = true, verdict.Unknown("the lab's hub has died: %v", err)
	} else if err != nil && result.Verdict != verdict.Inconclusive {
		result.Finding = verdict.Unknown("%v", err)
	} else if s.lab != nil && s.lab.Objections(s.reproducer.Component) != nil {
		result.Finding = verdict.Unknown("%s", strings.Join(s.lab.Objections(s.reproducer.Component), "\n"))
		result.Crashed = s.lab.Crashed != nil
	}
}

// complete adds what was real and what was expected.
func (s *session) complete(result verdict.Result) verdict.Result {
	result.Seconds = verdict.Seconds(time.Since(result.StartedAt))
	result.StartedAt = result.StartedAt.Truncate(time.Second)
	result.HubOperators = s.operators
	if !result.Verdict.Conclusive() {
		result.Watched = nil
	} else if result.Watched.Compressed = s.env.Config.ShortTimers(s.reproducer.Topology); s.lab != nil {
		result.Watched.Compressed = append(result.Watched.Compressed, s.lab.Compressed...)
	}
	if result.Verdict != verdict.Inconclusive {
		result.Stage = ""
	}
	versions := []release.Version{s.job.Release.Version}
	if s.topology != nil {
		if installed := s.topology.Installed(); !installed.Version.IsZero() {
			result.ResolvedRelease, result.ReleaseImage = installed.Version.String(), installed.Image
			_, result.PayloadDigest, _ = strings.Cut(installed.Image, "@")
			// What was asked for speaks only for a cluster that turned out to be that.
			if !s.job.Release.Version.Covers(installed.Version) {
				versions = nil
			}
			versions = slices.Insert(versions, 0, installed.Version)
		}
	}
	if s.reproducer.ShipsWith == bug.MCE {
		versions = []release.Version{s.mce}
	}
	if s.unversionedBuild() {
		versions = nil
	}
	result.Expectation = s.reproducer.Expectation(result.Case, versions...)
	result.Outcome = verdict.Mode(s.plan.Config.Expect).Outcome(result.Verdict, result.Expectation)
	if s.lab != nil {
		// A run that broke off before its real component started was no rehearsal either.
		cutShort := result.Verdict == verdict.Inconclusive && slices.Contains(s.lab.Offered, s.reproducer.Component)
		result.Lab, result.Rehearsal = true, !s.lab.IsReal(s.reproducer.Component) && !cutShort
		result.Components, result.Assumed = slices.Clone(s.lab.Components), s.lab.Assumed
		for i := range result.Timings {
			result.Timings[i].Compressed = !result.InTrueTime()
		}
	}
	return result
}

// unversionedBuild reports that the component at fault is a real build whose version nobody gave, so the record cannot speak for it.
func (s *session) unversionedBuild() bool {
	cfg := s.plan.Config
	versioned := cfg.Release != nil
	if cfg.ReleaseImage != "" { // A payload's version does not speak for a build that replaces its own.
		versioned = cfg.Component[s.reproducer.Component] == ""
	}
	if s.reproducer.ShipsWith == bug.MCE {
		versioned = cfg.MCE != ""
	}
	return !versioned && s.lab != nil && slices.Contains(s.lab.Offered, s.reproducer.Component)
}
