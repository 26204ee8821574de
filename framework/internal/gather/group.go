package gather

import (
	"cmp"
	"maps"
	"slices"
)

// group sorts sources into clusters: first by the objects that they share or refer to, then by folder, and last by
// there being only one cluster that they could be from. Unplaced are the clusters made of what fitted several.
func group(sources []*source) (clusters, unplaced []*Cluster) {
	if len(sources) == 1 {
		return []*Cluster{newCluster(sources)}, nil
	}
	byFolder := map[string][]*traits{}
	for _, t := range byLinks(sources) {
		folder := t.sources[0].folder()
		byFolder[folder] = append(byFolder[folder], t)
	}
	var groups []*traits
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		placed, open := byElimination(byFolder[folder])
		groups = slices.Concat(groups, placed, open)
	}
	placed, open := byElimination(groups)
	for _, t := range placed {
		clusters = append(clusters, newCluster(t.sources))
	}
	for _, t := range open {
		unplaced = append(unplaced, newCluster(t.sources))
	}
	clusters = append(clusters, unplaced...)
	slices.SortFunc(clusters, func(a, b *Cluster) int { return cmp.Compare(a.Name(), b.Name()) })
	return clusters, unplaced
}

func byLinks(sources []*source) (groups []*traits) {
	holders := map[string][]*traits{}
	absorbedBy := map[*traits]*traits{}
	current := func(t *traits) *traits {
		for absorbedBy[t] != nil {
			t = absorbedBy[t]
		}
		return t
	}
	for _, s := range sources {
		t, links := traitsOf(s)
		groups = append(groups, t)
		compared := map[*traits]bool{}
		for _, link := range slices.Sorted(maps.Keys(links)) {
			joined := false
			for _, holder := range holders[link] {
				if holder = current(holder); holder != t && !compared[holder] && !holder.contradicts(t) {
					holder.absorb(t)
					absorbedBy[t], t = holder, holder
				}
				compared[holder], joined = true, joined || holder == t
			}
			if !joined {
				holders[link] = append(holders[link], t)
			}
		}
	}
	return slices.DeleteFunc(groups, func(t *traits) bool { return absorbedBy[t] != nil })
}

func byElimination(groups []*traits) (placed, open []*traits) {
	for _, telling := range []bool{true, false} {
		// Absorbing changes what a group tells, so each round picks its own first.
		var round []*traits
		round, groups = partition(groups, func(t *traits) bool { return t.telling() == telling })
		for _, t := range round {
			switch candidates, _ := partition(placed, t.couldBe); len(candidates) {
			case 0:
				placed = append(placed, t)
			case 1:
				candidates[0].absorb(t)
			default:
				open = append(open, t)
			}
		}
	}
	return placed, open
}

func partition(groups []*traits, is func(*traits) bool) (yes, no []*traits) {
	for _, t := range groups {
		if is(t) {
			yes = append(yes, t)
		} else {
			no = append(no, t)
		}
	}
	return yes, no
}
