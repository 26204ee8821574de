package bare

import (
	"context"
	"io/fs"
	"path"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/fixture"
	"github.com/ocp-repro/ocp-repro/framework/topology"
)

// file is one of fixtures.
type file struct {
	name string
	text []byte
}

func (f file) forSpoke() bool { return strings.HasPrefix(path.Base(f.name), "spoke") }

// Fixtures adds a folder of them, before the spec's own. It is for what many bugs of a component need.
func Fixtures(folder fs.FS) Option {
	return func(h *Hub) error {
		if folder == nil {
			return nil
		}
		return fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
			ext := strings.ToLower(path.Ext(name))
			if err != nil || ext != ".yaml" && ext != ".yml" || name == "bug.yaml" {
				return err
			}
			text, err := fs.ReadFile(folder, name)
			if err != nil {
				return err
			}
			h.fixtures = append(h.fixtures, file{name, text})
			_, err = fixture.Preview(name, text, h.values)
			return err
		})
	}
}

// Plan implements topology.Topology.
func (h *Hub) Plan() (plan topology.Plan) {
	for _, f := range h.fixtures {
		objects, _ := fixture.Preview(f.name, f.text, h.values) // Fixtures has reported any error.
		for _, object := range objects {
			if f.forSpoke() {
				plan.Guest = append(plan.Guest, object.Unstructured)
			} else {
				plan.Hub = append(plan.Hub, object.Unstructured)
			}
		}
	}
	return plan
}

func (h *Hub) createFixtures(ctx context.Context) error {
	for _, cluster := range []*Cluster{h.Spoke, &h.Cluster} {
		for _, f := range h.fixtures {
			if f.forSpoke() != (cluster == h.Spoke) {
				continue
			}
			if err := h.faults.BeforeWrite(ctx); err != nil {
				return err
			}
			if err := cluster.add(ctx, f.name, f.text); err != nil {
				return err
			}
		}
	}
	return nil
}
