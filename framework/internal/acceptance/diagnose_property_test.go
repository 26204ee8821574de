package acceptance_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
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
			s.world.gathered(t).diagnose(t).says(t, s.bug, s.text, s.want...)
		}
	}
}

func TestRemovingAKindNeverTurnsPresentIntoAbsent(t *testing.T) {
	for seed, s := range situations("c") {
		if s.want[0] != present {
			continue
		}
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		subject := s.world.gathered(t).diagnose(t).of(s.bug)[0].Subject
		loose := s.world.looseFiles(t, t.TempDir())
		for _, kind := range s.world.kinds {
			less := s.world.without(kind)
			for _, w := range []*world{less, less.without(less.kinds[random.IntN(len(less.kinds))])} {
				var paths []string
				for _, kept := range w.kinds {
					paths = append(paths, loose[slices.Index(s.world.kinds, kept)])
				}
				for _, d := range []diagnosed{w.gathered(t).diagnose(t), diagnose(t, paths...)} {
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
func mustNotClear(t *testing.T, s situation, whole, left diagnosed) {
	t.Helper()
	for _, f := range left.of(s.bug) {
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
			folders := []folder{s.world.gathered(t), s.world.asCollected(t)}
			whole := folders[0].diagnose(t)
			// An anchor keeps the input from being empty.
			anchor := newWorld("c").apiGroups()
			anchor.objects[evidence.APIServices] = anchor.objects[evidence.APIServices][:1]
			kept := writeFile(t, "anchor.yaml", "%s", anchor.list(t, evidence.APIServices))
			var objects [][]byte
			for _, kind := range s.world.kinds {
				for _, object := range s.world.objects[kind] {
					text, err := object.MarshalJSON()
					must(t, err)
					objects = append(objects, text)
				}
			}
			for _, share := range []float64{0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7} {
				remove := func() bool { return random.Float64() < share }
				// Single objects say nothing of what else there is, so any may go.
				documents := slices.DeleteFunc(slices.Clone(objects), func([]byte) bool { return remove() })
				mustNotClear(t, s, whole, diagnosePiped(t, bytes.NewReader(slices.Concat(documents...)), kept, "-"))

				for _, all := range folders {
					left := all.withoutSome(remove)
					gone := func(name string) bool {
						return !slices.ContainsFunc(slices.Collect(maps.Keys(left)), func(file string) bool {
							matches, _ := path.Match("namespaces/*/*/"+name+".yaml", file)
							return matches
						})
					}
					if !saysItIsComplete(s.world, gone) {
						mustNotClear(t, s, whole, left.diagnose(t, kept))
					}
				}
			}
		})
	}
}

// withoutSome takes away files and whole namespaces.
func (f folder) withoutSome(remove func() bool) folder {
	left, removed := folder{}, map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		namespace := ""
		if below, found := strings.CutPrefix(name, "namespaces/"); found {
			namespace, _, _ = strings.Cut(below, "/")
			if _, drawn := removed[namespace]; !drawn {
				removed[namespace] = remove()
			}
		}
		if !removed[namespace] && !remove() {
			left[name] = f[name]
		}
	}
	return left
}
