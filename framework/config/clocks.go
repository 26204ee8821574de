package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

func (s Setting) isTimer() bool { return strings.HasPrefix(s.Key, "timers.") || s.Key == "aws.settle" }

// stretches reports a setting that takes a live hub's value in true time.
func (s Setting) stretches() bool {
	return s.isTimer() || slices.Contains([]string{"timeouts.nodes", "timeouts.rollout", "timeouts.case"}, s.Key)
}

// InTrueTime returns c with no timer shorter than a live hub's, and with the time-outs that those need.
func (c Config) InTrueTime() Config {
	live := Defaults(TargetLive)
	for _, s := range Settings() {
		if s.stretches() {
			s.field(&c).SetInt(max(s.field(&c).Int(), s.field(&live).Int()))
		}
	}
	c.TrueTime = true
	return c
}

// UsualLifetime is when clusters expire, unless the time-outs need longer.
const UsualLifetime = 8 * time.Hour

// Debugs reports that a debugger may stop the spec or the component.
func (r Run) Debugs() bool { return r.DebugSpec || r.DebugComponent != "" }

// unlimited returns c with no time-out that a breakpoint could run into. Its verdicts are quick ones.
func (c Config) unlimited() Config {
	const never = 1000 * time.Hour
	// Clusters would otherwise live as long as the time-outs allow, and a debugger often ends with SIGKILL.
	c.ExpireAfter = cmp.Or(c.ExpireAfter, UsualLifetime)
	t := &c.Timeouts
	t.Install, t.Nodes, t.Rollout, t.Case, t.Run, c.Lab.ComponentStart = never, never, never, never, 0, never
	c.Quick = true
	return c
}

// ShortTimers names the timers of a topology that are shorter than a live hub's.
func (c Config) ShortTimers(topology string) (short []string) {
	live := Defaults(TargetLive)
	for _, s := range Settings() {
		if s.topology == topology && s.isTimer() && s.field(&c).Int() < s.field(&live).Int() {
			short = append(short, fmt.Sprintf("%s is %s, not %s", s.Key, s.field(&c).Interface(), s.Default))
		}
	}
	return short
}

// Setup lists, as KEY=VALUE, the settings that make a topology differ from its default.
func (c Config) Setup(topology string) (changed []string) {
	for _, s := range Settings() {
		if s.topology == topology && !s.isTimer() && s.field(&c).String() != s.Default {
			changed = append(changed, s.Key+"="+s.field(&c).String())
		}
	}
	return changed
}
