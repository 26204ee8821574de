package acceptance_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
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
				paths = append(paths,
					save(t, filepath.Join(dir, fmt.Sprint(random.Int()), kind.String()+".yaml"), s.world.list(t, kind)))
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
						if f.Status == absent && slices.Contains([]string{subject, ""}, f.Subject) ||
							f.Status == unknown && f.Collect == nil {
							t.Errorf("%s with only %v:\n%s", s.name, w.kinds, d.Text())
						}
					}
				}
			}
		}
	}
}

// saysItIsComplete reports a removal that no reader could notice. A collector saves every object of these kinds,
// so once nothing that is left refers to a missing one, the folder is that of a smaller cluster.
func saysItIsComplete(w *world, gone func(name string) bool) bool {
	for _, kind := range []evidence.Kind{evidence.MachineSets, evidence.NodePools} {
		for _, owner := range w.objects[kind] {
			owned := slices.Concat(w.objects[evidence.Machines], w.objects[evidence.CAPIMachines])
			saved := slices.ContainsFunc(w.objects[kind], func(o *unstructured.Unstructured) bool {
				return !gone(kind.Plural + "/" + o.GetName())
			})
			if saved && gone(kind.Plural+"/"+owner.GetName()) &&
				!slices.ContainsFunc(owned, func(m *unstructured.Unstructured) bool {
					return strings.HasPrefix(m.GetName(), owner.GetName()+"-") && !gone("machines/"+m.GetName())
				}) {
				return true
			}
		}
	}
	return false
}

// mustNotClear fails if what is left clears a subject that the whole did not, or the whole cluster.
func mustNotClear(t *testing.T, s situation, whole diagnosed, paths ...string) {
	t.Helper()
	for _, f := range diagnose(t, paths...).of(s.bug) {
		cleared := slices.ContainsFunc(whole.of(s.bug), func(was diagnosis.Finding) bool {
			return (was.Status == present || was.Status == atRisk) && (f.Subject == was.Subject || f.Subject == "")
		})
		if f.Status == absent && cleared {
			t.Errorf("%s became absent: %s %s", s.name, f.Subject, f.Reason)
		}
	}
}

func TestTakingAwayNeverClears(t *testing.T) {
	for seed, s := range situations("c") {
		if s.want[0] != present && s.want[0] != atRisk {
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			whole := diagnose(t, s.world.mustGather(t, t.TempDir()))
			// An anchor keeps the input from being empty.
			anchor := newWorld("c").apiGroups()
			anchor.objects[evidence.APIServices] = anchor.objects[evidence.APIServices][:1]
			kept := writeFile(t, "anchor.yaml", "%s", anchor.list(t, evidence.APIServices))
			for _, share := range []float64{0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7} {
				// Single objects say nothing of what else there is, so any may go.
				var documents []byte
				for _, kind := range s.world.kinds {
					for _, object := range s.world.objects[kind] {
						if text, _ := object.MarshalJSON(); random.Float64() >= share {
							documents = append(documents, text...)
						}
					}
				}
				mustNotClear(t, s, whole, kept, writeFile(t, "objects.json", "%s", documents))

				for _, dir := range []string{s.world.mustGather(t, t.TempDir()), s.world.asCollected(t)} {
					removeSome(t, dir, func() bool { return random.Float64() < share })
					gone := func(name string) bool {
						found, _ := filepath.Glob(filepath.Join(dir, "namespaces/*/*", name+".yaml"))
						return found == nil
					}
					if !saysItIsComplete(s.world, gone) {
						mustNotClear(t, s, whole, kept, dir)
					}
				}
			}
		})
	}
}

// removeSome takes away files and whole namespaces.
func removeSome(t *testing.T, dir string, remove func() bool) {
	must(t, filepath.WalkDir(dir, func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !d.IsDir() && remove():
			return os.Remove(name)
		case filepath.Base(filepath.Dir(name)) == "namespaces" && remove():
			return cmp.Or(os.RemoveAll(name), fs.SkipDir)
		}
		return nil
	}))
}
