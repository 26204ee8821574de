// Package scaffold writes the folder of a new reproducer.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/format"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/ocp-repro/ocp-repro/framework/bug"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

const (
	// Registry is the file that imports every reproducer.
	Registry = "e2e/reproducers.go"
	module   = "github.com/ocp-repro/ocp-repro"
	// maxName keeps a bug's name usable as a label's value.
	maxName = 63
)

//go:embed templates
var templates embed.FS

// topology is how a spec names one, and how it reaches the cluster to look at.
type topology struct{ Import, New, Type, Variable, Cluster, FirstStep string }

var topologies = map[string]topology{
	"hive":           {"framework/hive", "hive.New", "*hive.Spoke", "spoke", "spoke.Cluster", ""},
	"kubevirt":       {"framework/hypershift/kubevirt", "kubevirt.New", "*kubevirt.Cluster", "cluster", "cluster.Guest", ""},
	"agent":          {"framework/hypershift/agent", "agent.New", "*agent.Site", "site", "site.Own.Guest", ""},
	"hypershift-aws": {"framework/hypershift/awscluster", "awscluster.New", "*awscluster.Cluster", "cluster", "cluster.Env.Hub", "cluster.Create(ctx, nil)"},
}

// reserved are folders and packages that mean something else to the go command.
var reserved = []string{"main", "init", "internal", "vendor", "testdata", "documentation"}

// Topologies returns the names that a bug may choose from.
func Topologies() []string { return slices.Sorted(maps.Keys(topologies)) }

// Bug is what the user says of the new bug.
type Bug struct {
	Name, Topology, Release string
	LiveHub                 bool
}

// Package is the name of the bug's folder and package.
func (b Bug) Package() string { return strings.ReplaceAll(b.Name, "-", "") }

func (b Bug) validate() error {
	switch _, err := release.ParseVersion(b.Release); {
	case !bug.NameForm.MatchString(b.Name) || len(b.Name) > maxName:
		return fmt.Errorf("%q will not do as a name: use lower-case words joined by dashes, such as pool-ignores-taints, up to %d characters", b.Name, maxName)
	case token.IsKeyword(b.Package()) || slices.Contains(reserved, b.Package()):
		return fmt.Errorf("%q cannot be a Go package's name: add a word", b.Package())
	case topologies[b.Topology] == topology{}:
		return fmt.Errorf("--topology: %q is not one of %s", b.Topology, strings.Join(Topologies(), ", "))
	case err != nil:
		return fmt.Errorf("--release: %w", err)
	}
	return nil
}

// Write adds the bug to the checkout that dir is in, and returns its folder there. If it fails, it leaves nothing.
func Write(dir string, b Bug) (string, error) {
	if err := b.validate(); err != nil {
		return "", err
	}
	checkout, err := findCheckout(dir)
	if err != nil {
		return "", err
	}
	folder := path.Join("reproducers", b.Package())
	target := filepath.Join(checkout, folder)
	if err := os.Mkdir(target, 0o755); errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s exists already", folder)
	} else if err != nil {
		return "", err
	}
	if err = render(target, b); err == nil {
		err = register(filepath.Join(checkout, Registry), folder)
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(target))
	}
	return folder, nil
}

func findCheckout(dir string) (string, error) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, Registry)); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return "", fmt.Errorf("a new bug is source code: run this in a checkout of %s", module)
		}
	}
}

func render(target string, b Bug) error {
	data := struct {
		Bug
		Given  topology
		Module string
	}{b, topologies[b.Topology], module}
	for _, t := range template.Must(template.ParseFS(templates, "templates/*")).Templates() {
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

func register(registry, folder string) error {
	text, err := os.ReadFile(registry)
	if err != nil {
		return err
	}
	before, after, found := strings.Cut(string(text), "import (")
	if !found {
		return fmt.Errorf("%s has no import block to add to", Registry)
	}
	// Formatting sorts the imports.
	if text, err = format.Source(fmt.Appendf(nil, "%simport (\n_ %q%s", before, path.Join(module, folder), after)); err != nil {
		return fmt.Errorf("%s: %w", Registry, err)
	}
	return os.WriteFile(registry, text, 0o644)
}
