package ledger

import (
	"slices"
	"strings"
)

const mirrorSuffix = "-ledger"

// MirrorOf names the ConfigMap on a live hub that holds a copy of a scope's entries.
func MirrorOf(scope string) Ref {
	return Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "default", Name: scope + mirrorSuffix}
}

// MirroredScope is the scope whose mirror has that name.
func MirroredScope(name string) (scope string, ok bool) { return strings.CutSuffix(name, mirrorSuffix) }

// IsMirror reports whether the entry is for its scope's own mirror.
func (e Entry) IsMirror() bool { return e.Guest == Guest{} && e.Object == MirrorOf(e.Scope) }

func (e Entry) is(o Entry) bool { return e.ID == o.ID && e.Scope == o.Scope }

func (l Ledger) mirror(e Entry) error {
	if l.Mirror == nil || e.IsMirror() {
		return nil
	}
	return l.Mirror(e)
}

// Import adds entries from a mirror, except for the scopes that the ledger has itself.
func (l Ledger) Import(entries []Entry) error {
	return l.update(func(d *document) {
		own := slices.Clone(d.Entries)
		for _, e := range entries {
			if !slices.ContainsFunc(own, func(o Entry) bool { return o.Scope == e.Scope && !o.Done }) {
				d.Entries = append(d.Entries, e)
			}
		}
	})
}
