package release

import "slices"

// Fact is something known about one version.
type Fact[T comparable] struct {
	Version Version
	Value   T
}

// History answers what holds for a version from what is known about others.
type History[T comparable] struct {
	Facts []Fact[T]
	// Lasts reports the values that carry forward to later versions, as a fix does.
	Lasts func(T) bool
}

// At returns the value for v, or false when the facts leave it open.
// A stream's own facts come first; one without any follows the nearest earlier stream.
func (h History[T]) At(v Version) (T, bool) {
	own := slices.DeleteFunc(slices.Clone(h.Facts), func(f Fact[T]) bool { return f.Version.Stream() != v.Stream() })
	if len(own) == 0 {
		own = h.Facts
	} else if speaksForStream(own) {
		return own[0].Value, true
	}
	before, after := nearest(own, v, -1), nearest(own, v, +1)
	if before != nil {
		bracketed := after != nil && after.Value == before.Value && after.Version.Stream() == v.Stream()
		if bracketed || h.Lasts(before.Value) {
			return before.Value, true
		}
	}
	var unknown T
	return unknown, false
}

// speaksForStream reports facts that agree and include the bare stream.
func speaksForStream[T comparable](facts []Fact[T]) bool {
	return slices.ContainsFunc(facts, func(f Fact[T]) bool { return f.Version.IsStream() }) &&
		!slices.ContainsFunc(facts, func(f Fact[T]) bool { return f.Value != facts[0].Value })
}

// nearest returns the fact at v or closest to it on one side.
func nearest[T comparable](facts []Fact[T], v Version, side int) *Fact[T] {
	var best *Fact[T]
	for i, f := range facts {
		if order, ok := f.Version.Compare(v); !ok || order == -side {
			continue
		}
		if best != nil {
			if order, _ := f.Version.Compare(best.Version); order != -side {
				continue
			}
		}
		best = &facts[i]
	}
	return best
}
