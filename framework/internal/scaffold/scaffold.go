// Package scaffold writes the folder of a new reproducer.
package scaffold

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"go/format"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/extract"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/internal/paths"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

const (
	module = "github.com/ocp-repro/ocp-repro"
	// maxName keeps a bug's name usable as a label's value.
	maxName = 63
)

//go:embed templates
var templates embed.FS

// topology is how a spec names one, and how it reaches the cluster to look at.
type topology struct{ Import, New, Type, Variable, Cluster, FirstStep string }

var topologies = map[string]topology{
	component.Bare: {Import: "framework/bare"},
	"hive":         {"framework/hive", "hive.New", "*hive.Spoke", "spoke", "spoke.Cluster", ""},
	"kubevirt": {
		"framework/hypershift/kubevirt",
		"kubevirt.New",
		"*kubevirt.Cluster",
		"cluster",
		"cluster.Guest",
		"",
	},
	"agent": {"framework/hypershift/agent", "agent.New", "*agent.Site", "site", "site.Own.Guest", ""},
	"hypershift-aws": {
		"framework/hypershift/awscluster", "awscluster.New", "*awscluster.Cluster", "cluster", "cluster.Env.Hub",
		"cluster.Create(ctx, nil)",
	},
}

// reserved are folders and packages that mean something else to the go command.
var reserved = []string{"main", "init", "internal", "vendor", "testdata", "documentation"}

// Topologies returns the names that a bug may choose from.
func Topologies() []string { return slices.Sorted(maps.Keys(topologies)) }

// Bug is what the user says of the new bug.
type Bug struct {
	Name, Topology, Component, Release string
	LiveHub                            bool
	// From, if it has paths, says what to take as the fixtures.
	From extract.Request
}

// ShipsWithMCE is what the component declares.
func (b Bug) ShipsWithMCE() bool {
	c := component.Find(b.Component)
	return c != nil && c.ShipsWithMCE
}

// Faulty is the component as the record names it.
func (b Bug) Faulty() string { return cmp.Or(b.Component, "unknown") }

// Folder is the bug's, from the top of its module.
func (b Bug) Folder() string { return path.Join("reproducers", b.Faulty(), b.Name) }

// Package is the name of the bug's Go package.
func (b Bug) Package() string { return strings.ReplaceAll(b.Name, "-", "") }

func (b Bug) validate() error {
	switch _, err := release.ParseVersion(b.Release); {
	case !bug.NameForm.MatchString(b.Name) || len(b.Name) > maxName:
		return fmt.Errorf("%q will not do as a name: use lower-case words joined by dashes, "+
			"such as pool-ignores-taints, up to %d characters", b.Name, maxName)
	case token.IsKeyword(b.Package()) || slices.Contains(reserved, b.Package()):
		return fmt.Errorf("%q cannot be a Go package's name: add a word", b.Package())
	case topologies[b.Topology] == topology{}:
		return fmt.Errorf("--topology: %q is not one of %s", b.Topology, strings.Join(Topologies(), ", "))
	case err != nil:
		return fmt.Errorf("--release: %w", err)
	case b.From.Paths == nil && b.From.Objects != nil:
		return errors.New("--object needs --from PATH, to say where it is")
	case b.From.Paths != nil && b.Topology != component.Bare:
		return errors.New("--from writes fixtures, which only the topology bare has")
	case b.From.Paths != nil && b.Component == "":
		return errors.New("--from needs --component: " + self.Name + " list --components names them")
	case b.Topology == component.Bare && b.LiveHub:
		return errors.New("--live-hub: a bare hub exists only in the lab")
	case b.Topology == component.Bare && b.Component == "":
		return errors.New("--topology bare needs --component: " + self.Name + " list --components names them")
	case b.Component == "":
		return nil
	}
	c, err := component.Get(b.Component)
	if err == nil && !c.RunsIn(b.Topology) && !slices.Contains(c.StandIn, b.Topology) {
		err = fmt.Errorf("%s runs in the topology %s, not in %s", c.Name, c.Topology(), b.Topology)
	}
	return err
}

// Written says where a new bug is, from the top of its module.
type Written struct {
	Folder, Registry string
	// Fixture is nil without From.
	Fixture *extract.Fixture
}

// Write adds the bug to the module that dir is in. If it fails, it leaves nothing.
func Write(dir string, b Bug) (Written, error) {
	if err := b.validate(); err != nil {
		return Written{}, err
	}
	top, registry, err := findModule(dir)
	if err != nil {
		return Written{}, err
	}
	w := Written{Folder: b.Folder(), Registry: registry}
	target := filepath.Join(top, w.Folder)
	if paths.Exists(target) {
		return w, fmt.Errorf("%s exists already", w.Folder)
	}
	if b.From.Paths != nil {
		fixture, err := extract.Read(b.From)
		if w.Fixture = &fixture; err != nil {
			return w, err
		}
	}
	if err := os.MkdirAll(target, 0o755); err != nil {
		return w, err
	}
	if err = b.render(target, w.Fixture); err == nil {
		err = register(filepath.Join(top, registry), path.Join(component.ModuleOf(top), w.Folder))
	}
	if err != nil {
		err = errors.Join(err, os.RemoveAll(target))
		_ = os.Remove(filepath.Dir(target)) // The component's folder stays if it has other bugs.
		return w, err
	}
	return w, nil
}

// findModule also returns the file that imports the bugs: this project's list of them, or another module's main.go.
func findModule(dir string) (top, registry string, err error) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if name := component.ModuleOf(dir); name == module {
			return dir, "e2e/reproducers.go", nil
		} else if name == "" {
			continue
		}
		main, _ := os.ReadFile(filepath.Join(dir, "main.go"))
		if bytes.Contains(main, []byte(module+"/framework/cli")) {
			return dir, "main.go", nil
		}
		break
	}
	return "", "", fmt.Errorf("a new bug is source code: run this in a checkout of %s, "+
		"or in a module whose main.go calls its cli.Main", module)
}

func (b Bug) render(target string, fixture *extract.Fixture) error {
	data := struct {
		Bug
		Given           topology
		Module, Program string
		Fixture         *extract.Fixture
	}{b, topologies[b.Topology], module, self.Name, fixture}
	form := "templates/clusters/*"
	if b.Topology == component.Bare {
		form = "templates/bare/*"
	}
	return render(target, data, "templates/*.tmpl", form)
}

// render writes a file for each template that the patterns match.
func render[T any](target string, data T, patterns ...string) error {
	for _, t := range template.Must(template.ParseFS(templates, patterns...)).Templates() {
		var rendered bytes.Buffer
		err := t.Execute(&rendered, data)
		name, text := strings.TrimSuffix(t.Name(), ".tmpl"), rendered.Bytes()
		if err == nil && path.Ext(name) == ".go" {
			text, err = format.Source(text)
		}
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(target, name), text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func register(registry, importPath string) error {
	text, err := os.ReadFile(registry)
	if err != nil {
		return err
	}
	before, after, found := strings.Cut(string(text), "import (")
	if !found {
		return fmt.Errorf("%s has no import block to add to", registry)
	}
	// Formatting sorts the imports.
	if text, err = format.Source(fmt.Appendf(nil, "%simport (\n_ %q%s", before, importPath, after)); err != nil {
		return fmt.Errorf("%s: %w", registry, err)
	}
	return os.WriteFile(registry, text, 0o644)
}
