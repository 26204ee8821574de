package acceptance_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// The seeds are the situations' places in their list, so a failure repeats.

func TestOrderAndDuplicatesChangeNoFinding(t *testing.T) {
	for seed, s := range situations("c") {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		want := diagnose(t, s.world.looseFiles(t, t.TempDir())...).gist()
		dir := t.TempDir()
		var paths []string
		for _, kind := range s.world.kinds {
			for range 1 + random.IntN(3) {
				objects := s.world.objects[kind]
				random.Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
				// An empty list needs its file's name, so the folder is what changes the order.
				paths = append(paths, save(t, filepath.Join(dir, fmt.Sprint(random.Int()), kind.String()+".yaml"), s.world.list(t, kind)))
			}
		}
		paths = append(paths, paths[0])
		random.Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
		if got := diagnose(t, paths...); got.gist() != want {
			t.Errorf("%s: got\n%s\nwant\n%s", s.name, got.Text(), want)
		}
	}
}

func TestNamesChangeNoFinding(t *testing.T) {
	for seed := range 3 {
		name := rapid.StringMatching(`[a-z]{2}[a-z0-9-]{0,20}[a-z]`).Example(seed)
		for _, s := range situations(name) {
			diagnose(t, s.world.mustGather(t, t.TempDir())).says(t, s.bug, s.text, s.want...)
		}
	}
}

func TestRemovingAKindNeverTurnsPresentIntoAbsent(t *testing.T) {
	for seed, s := range situations("c") {
		if s.want[0] != present {
			continue
		}
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		subject := diagnose(t, s.world.mustGather(t, t.TempDir())).of(s.bug)[0].Subject
		for _, kind := range s.world.kinds {
			less := s.world.without(kind)
			for _, w := range []*world{less, less.without(less.kinds[random.IntN(len(less.kinds))])} {
				for _, paths := range [][]string{{w.mustGather(t, t.TempDir())}, w.looseFiles(t, t.TempDir())} {
					d := diagnose(t, paths...)
					for _, f := range d.of(s.bug) {
						if f.Status == absent && slices.Contains([]string{subject, ""}, f.Subject) || f.Status == unknown && f.Collect == nil {
							t.Errorf("%s with only %v:\n%s", s.name, w.kinds, d.Text())
						}
					}
				}
			}
		}
	}
}
