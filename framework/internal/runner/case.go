package runner

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/internal/trial"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

// run takes one case to its stored result.
func (s *session) run(ctx context.Context, caseName string) verdict.Result {
	if s.started.IsZero() {
		s.started = time.Now()
	}
	r := &trial.Case{
		Session:  s,
		Record:   s.reproducer.Record,
		Quick:    s.batch.Config.Quick,
		Debugged: s.batch.Config.Debugs(),
		Held:     s.batch.Config.DebugComponent != "",
		Explored: s.job.Explored,
		Result:   s.batch.Unfinished(s.job, caseName),
	}
	r.Result.StartedAt = time.Now().UTC()
	ctx = s.paced(ctx)
	s.current.Store(r)
	defer s.current.Store(nil)
	finding := trial.Attempt(ctx, func() verdict.Finding {
		if s.batch.Config.Keep && (s.reproduced || caseName == bug.Workaround) {
			r.Skip("--keep stops at the symptom")
		}
		if s.discard(); s.broken != nil {
			r.Result.Stage = s.broken.Stage
			return s.broken.Finding
		}
		s.reachHub(ctx, r)
		s.checkNeeds(r)
		ctx, cancel := s.whileLabIsWell(ctx)
		defer cancel()
		r.Env, r.Lab, r.Channel = s.env, s.lab, s.channel
		s.build(ctx, r)
		r.Topology = s.topology
		var finding verdict.Finding
		finding, s.unresponsive = r.Watched(ctx, s.probes(), s.reproducer.Steps)
		return finding
	})
	r.Result.Finding, s.interrupted = finding, ctx.Err() != nil
	after, cancel := context.WithTimeout(context.WithoutCancel(ctx), trial.EvidenceTimeout)
	defer cancel()
	if finding.Verdict != verdict.Skipped {
		r.AddFaults(after)
		s.distrust(after, r)
		if err := s.saveEvidence(after, r); err != nil {
			s.logf("ERROR: saving the evidence: %v", err)
		}
		if !s.built {
			s.broken = &r.Result
		}
	}
	result := s.complete(r)
	s.reproduced = s.reproduced || result.Verdict == verdict.Reproduced
	if err := s.Store(result); err != nil {
		s.logf("ERROR: saving the result: %v", err)
	}
	return result
}

func (s *session) checkNeeds(r *trial.Case) {
	name, needs := s.reproducer.Component, s.reproducer.Case(r.Result.Case).Needs
	c := component.Find(name)
	switch {
	case s.lab == nil && needs == bug.Lab:
		r.Skip("this case needs the lab: use --target lab")
	case s.lab == nil:
	case needs == bug.LiveHub:
		r.Skip("this case needs a real hub: use --target live")
	case slices.Contains(s.lab.Offered, name) && c.RunsIn(s.reproducer.Topology):
	case c != nil && !slices.Contains(c.StandIn, s.reproducer.Topology):
		r.Result.Lacks = self.Name + " lab up --component " + name + "=PATH"
		trial.End(schedule.Lacking(name, r.Result.Lacks))
	case needs == bug.RealComponent:
		r.Skip("this case needs the real %s, and the lab has a stand-in: use --component %[1]s=PATH, or a real hub",
			name)
	}
}

// distrust withdraws a verdict that was reached while part of the lab was down, or on an input that it guessed.
func (s *session) distrust(ctx context.Context, r *trial.Case) {
	if s.lab != nil && s.topology != nil {
		_ = s.channel.AwaitCause(ctx, s.namespace()) // ReadLab reports a lab that has gone.
	}
	result, err := &r.Result, s.ReadLab(ctx)
	var objections []string
	if s.lab != nil {
		info := *s.lab
		// A program may rightly exit once its API server has gone.
		result.Crashed = len(info.Crashes) > 0 && len(info.Failures) == 0 && err == nil
		if r.JudgedCrash || r.OtherCrash { // The finding speaks of it.
			info.Crashes = maps.Clone(info.Crashes)
			delete(info.Crashes, s.reproducer.Component)
		}
		objections = info.Objections(s.reproducer.Component)
	}
	if err != nil || objections != nil {
		result.Controls = nil // They are as little to be trusted.
	}
	if s.labDied(err) {
		s.labGone, result.Finding = true, verdict.Unknown("the lab's hub has died: %v", err)
	} else if err != nil && result.Verdict != verdict.Inconclusive {
		result.Finding = verdict.Unknown("%v", err)
	} else if objections != nil {
		result.Finding = verdict.Unknown("%s", strings.Join(objections, "\n"))
	}
}

// complete adds what was real and what was expected.
func (s *session) complete(r *trial.Case) verdict.Result {
	result := r.Result
	result.Seconds = verdict.Seconds(time.Since(result.StartedAt))
	result.StartedAt = result.StartedAt.Truncate(time.Second)
	result.HubOperators = s.operators
	if !result.Verdict.Conclusive() {
		result.Watched = nil
	} else {
		short := s.batch.Config.ShortTimers(s.reproducer.Topology)
		if s.reproducer.Topology == component.Bare && r.Judged {
			short = nil // The judge says what it waited for.
		}
		if live := r.LiveWindow(); r.Waited > 0 && r.Waited < live {
			short = append(short, fmt.Sprintf("the window was %s, not %s", r.Waited.Round(time.Second/10), live))
		}
		if s.lab != nil {
			short = append(short, s.lab.Compressed...)
		}
		if result.Watched.Quick = r.Quick; r.Debugged {
			short = append(short, "a debugger may have stopped the spec or the component, so this verifies nothing")
		} else if r.Quick {
			short = append(short, "--quick skips the wait for true time, so this verifies nothing")
		}
		result.Watched.Compressed = short
	}
	if result.Verdict != verdict.Inconclusive {
		result.Stage = ""
	}
	if s.topology != nil {
		if installed := s.topology.Installed(); !installed.Version.IsZero() {
			result.ResolvedRelease, result.ReleaseImage = installed.Version.String(), installed.Image
			_, result.PayloadDigest, _ = strings.Cut(installed.Image, "@")
		}
	}
	if s.lab != nil {
		// A run that broke off before its real component started was no rehearsal either.
		cutShort := result.Verdict == verdict.Inconclusive && slices.Contains(s.lab.Offered, s.reproducer.Component)
		standIn := !s.lab.IsReal(s.reproducer.Component) && result.Lacks == "" &&
			s.reproducer.Topology != component.Bare
		result.Lab, result.Rehearsal = true, standIn && !cutShort
		ran := labinfo.Info{Components: result.Components}
		ran.Merge(*s.lab)
		result.Components, result.Assumed = ran.Components, s.lab.Assumed
		for i := range result.Timings {
			result.Timings[i].Compressed = !result.InTrueTime()
		}
	}
	result.Stalled = s.stalled(result)
	s.place(&result)
	return result
}
