package bug

import (
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// entries are some of a case's versions.
type entries []Entry

func (all entries) where(keep func(release.Version) bool) entries {
	return slices.DeleteFunc(slices.Clone(all), func(e Entry) bool { return !keep(e.Version) })
}

func (all entries) has(match func(release.Version) bool) bool { return len(all.where(match)) > 0 }

// before matches the versions that are known to be older than v, and after those known to be newer.
func before(v release.Version) func(release.Version) bool {
	return func(o release.Version) bool { order, _ := o.Compare(v); return order < 0 }
}

func after(v release.Version) func(release.Version) bool {
	return func(o release.Version) bool { order, _ := o.Compare(v); return order > 0 }
}

// stream is what a case's record says of one stream.
type stream struct{ affected, fixed, unaffected entries }

func (c Case) of(s release.Stream) stream {
	within := func(v release.Version) bool { return v.Stream() == s }
	return stream{
		entries(c.Affected).where(within),
		entries(c.Fixed).where(within),
		entries(c.Unaffected).where(within),
	}
}

// place goes by a stream's own entries. A stream without any has a fix if the nearest earlier one ends with it.
func (c Case) place(v release.Version) verdict.Expectation {
	own := c.of(v.Stream())
	switch {
	case own.unaffected.has(func(o release.Version) bool { return o.String() == v.String() }):
		return verdict.Unaffected
	case len(own.affected)+len(own.fixed) > 0:
		return own.place(v)
	case own.unaffected.has(release.Version.IsStream):
		return verdict.Unaffected
	case len(own.unaffected) > 0:
		return verdict.UnknownVersion
	}
	earlier := entries(slices.Concat(c.Affected, c.Fixed)).where(before(v))
	if len(earlier) == 0 {
		return verdict.UnknownVersion
	}
	nearest := slices.MaxFunc(earlier, func(a, b Entry) int { return a.Version.Order(b.Version) }).Version.Stream()
	if c.of(nearest).place(release.MustParseVersion(nearest.String())) == verdict.Fixed {
		return verdict.Fixed
	}
	return verdict.UnknownVersion
}

func (s stream) place(v release.Version) verdict.Expectation {
	same := func(o release.Version) bool { return o.String() == v.String() }
	sameSeries := func(o release.Version) bool { _, ordered := o.Compare(v); return ordered && !o.IsStream() }
	since := s.since()
	switch {
	case s.affected.has(same):
		return verdict.Affected
	case s.fixed.has(same):
		return verdict.Fixed
	case v.IsNightly() && !since.IsZero() && v.Built().Before(since):
		return s.beforeItsFix(v)
	case v.IsNightly() && !since.IsZero():
		return verdict.Fixed
	// A name that hides the build's age must not hide a regression.
	case !v.IsNumbered() && len(s.fixed) > 0 && !s.fixed.has(sameSeries):
		return verdict.Fixed
	// A bare stream that nothing contradicts speaks for all its builds.
	case len(s.fixed) == 0 && s.affected.has(release.Version.IsStream):
		return verdict.Affected
	case len(s.affected) == 0 && s.fixed.has(release.Version.IsStream):
		return verdict.Fixed
	}
	return s.between(v)
}

// mayPredateFix reports a release that counts as fixed only since the tip of its stream is, which may have got the fix
// after that release.
func (c Case) mayPredateFix(v release.Version, backported bool) bool {
	own := c.of(v.Stream())
	late := backported || !own.since().IsZero() || slices.ContainsFunc(own.fixed, Entry.Measured)
	return late && v.IsNumbered() && !own.fixed.has(func(o release.Version) bool { return !o.IsStream() })
}

// since is the earliest date that a fixed entry gives, or zero.
func (s stream) since() (earliest time.Time) {
	for _, e := range s.fixed {
		if day := e.Since.Start(); !day.IsZero() && (earliest.IsZero() || day.Before(earliest)) {
			earliest = day
		}
	}
	return earliest
}

// beforeItsFix places a nightly that cannot have the fix. It may also be older than the bug.
func (s stream) beforeItsFix(v release.Version) verdict.Expectation {
	dated := s.affected.where(release.Version.IsNightly)
	if dated.has(before(v)) || len(dated) == 0 && len(s.affected) > 0 {
		return verdict.Affected
	}
	return verdict.UnknownVersion
}

// between goes by v's neighbours: a fix lasts, and the bug is known only between two affected builds.
func (s stream) between(v release.Version) verdict.Expectation {
	// undisputed reports an entry on one side of v with none of the other kind between it and v.
	undisputed := func(these, others entries, side func(release.Version) func(release.Version) bool) bool {
		return these.where(side(v)).has(func(e release.Version) bool {
			return !others.where(side(v)).has(func(o release.Version) bool { return side(o)(e) })
		})
	}
	switch {
	case undisputed(s.fixed, s.affected, before):
		return verdict.Fixed
	case undisputed(s.affected, s.fixed, before) && undisputed(s.affected, s.fixed, after):
		return verdict.Affected
	}
	return verdict.UnknownVersion
}

// Knows is what the case's own entries say of a version, and whether that very version was run.
func (c Case) Knows(v release.Version) (_ verdict.Expectation, measured bool) {
	ran := func(e Entry) bool { return e.Measured() && e.Version.String() == v.String() }
	return c.place(v), slices.ContainsFunc(c.entries(), ran)
}

// Affects reports a version that the record knows to have the bug or, for a bare stream, any such build of it.
func (r Record) Affects(v release.Version) bool {
	return slices.ContainsFunc(r.Cases, func(c Case) bool {
		return r.Expectation(c.Name, v) == verdict.Affected || entries(c.Affected).has(v.Covers)
	})
}
