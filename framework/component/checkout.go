package component

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ocp-repro/ocp-repro/framework/internal/fixture"
	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

// Checkout says where a component's repository keeps things. The lists are patterns, as for filepath.Glob, and each
// must match a file. For what differs between commits, a pattern may have alternatives: {config,install}/*.yaml.
type Checkout struct {
	// Module is the path in its go.mod, by which a checkout is recognised.
	Module string
	// Secondary marks a component that shares the module with another, to which a lone --build then belongs.
	Secondary bool
	CRDs      []string
	// RBAC has roles and bindings for ServiceAccount, as which the program then runs. Without it, the program is an
	// administrator.
	RBAC           []string
	ServiceAccount string
	// Webhooks has the configurations of those that the program itself serves.
	Webhooks []string
	// AdaptCRD does to a definition what the component's installer would.
	AdaptCRD func(*apiextensionsv1.CustomResourceDefinition)
	// Variants are for commits that need another AdaptCRD. The first that fits a checkout is taken.
	Variants []Variant
}

// Variant fits a checkout in which a file that matches the pattern File contains a text.
type Variant struct {
	File, Contains string
	AdaptCRD       func(*apiextensionsv1.CustomResourceDefinition)
}

// Patterns match all that the lab reads of a checkout but its go.mod. They have no alternatives left in them.
func (c Checkout) Patterns() (all []string) {
	patterns := slices.Concat(c.CRDs, c.RBAC, c.Webhooks)
	for _, variant := range c.Variants {
		patterns = append(patterns, variant.File)
	}
	for _, pattern := range patterns {
		all = append(all, expand(pattern)...)
	}
	return all
}

// Source is what one checkout has.
type Source struct {
	CRDs           []*apiextensionsv1.CustomResourceDefinition
	RBAC, Webhooks []*unstructured.Unstructured
	Digest         string
}

var moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

// ModuleOf is the path in a folder's go.mod. It is empty for a folder without a go.mod.
func ModuleOf(dir string) string {
	text, _ := textfile.Read(filepath.Join(dir, "go.mod"))
	if match := moduleLine.FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return ""
}

// FindCheckout returns the folder PROGRAM.src, or else the component's checkout that a program lies in, or nothing.
func (c *Component) FindCheckout(program string) string {
	if c.Checkout.CRDs == nil {
		return ""
	}
	if info, err := os.Stat(program + ".src"); err == nil && info.IsDir() {
		return program + ".src"
	}
	for dir := filepath.Dir(program); c.Checkout.Module != "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if ModuleOf(dir) == c.Checkout.Module {
			return dir
		}
	}
	return ""
}

// CheckModule refuses a folder whose go.mod is that of something else.
func (c *Component) CheckModule(dir string) error {
	if module := ModuleOf(dir); module != "" && c.Checkout.Module != "" && module != c.Checkout.Module {
		return fmt.Errorf("%s is not a checkout of %s: its go.mod names %s", dir, c.Repository, module)
	}
	return nil
}

// CopySource copies all that ReadSource reads of a checkout. It makes no folder for a component that takes no source.
func (c *Component) CopySource(dir, to string) error {
	if c.Checkout.CRDs == nil {
		return nil
	}
	errs := []error{os.MkdirAll(to, 0o750)}
	for _, pattern := range append(c.Checkout.Patterns(), "go.mod") {
		for _, name := range glob(dir, pattern) {
			text, err := os.ReadFile(filepath.Join(dir, name))
			copied := filepath.Join(to, name)
			errs = append(errs, err, os.MkdirAll(filepath.Dir(copied), 0o750), os.WriteFile(copied, text, 0o600))
		}
	}
	return errors.Join(errs...)
}

// ReadSource reads a checkout. A folder with no go.mod, such as an image gives, needs only the CRDs.
func (c *Component) ReadSource(dir string) (Source, error) { return c.readSource(dir, true) }

// SourceDigest is the Digest of ReadSource, without the time that parsing takes.
func (c *Component) SourceDigest(dir string) (string, error) {
	source, err := c.readSource(dir, false)
	return source.Digest, err
}

func (c *Component) readSource(dir string, parse bool) (source Source, err error) {
	if c.Checkout.CRDs == nil {
		return source, fmt.Errorf("%s takes no source: the lab reads nothing from its checkout", c.Name)
	}
	if err := c.CheckModule(dir); err != nil {
		return source, err
	}
	module := ModuleOf(dir)
	r := sourceReader{component: c, dir: dir, parse: parse, digest: sha256.New()}
	adapt := r.adaptation()
	for _, object := range r.read(c.Checkout.CRDs, true, "CustomResourceDefinition") {
		definition := &apiextensionsv1.CustomResourceDefinition{}
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, definition); err != nil {
			return source, fmt.Errorf("%s: the CRD %s: %w", dir, object.GetName(), err)
		}
		if adapt != nil {
			adapt(definition)
		}
		source.CRDs = append(source.CRDs, definition)
	}
	source.RBAC = r.read(c.Checkout.RBAC, module != "", "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding")
	source.Webhooks = r.read(c.Checkout.Webhooks, module != "",
		"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
	source.Digest = fmt.Sprintf("sha256:%x", r.digest.Sum(nil))
	return source, r.err
}

// sourceReader stops at its first error.
type sourceReader struct {
	component *Component
	dir       string
	parse     bool
	digest    hash.Hash
	err       error
}

// adaptation chooses an AdaptCRD. Only the choice goes into the digest: the rest of such a file is nothing to the lab.
func (r *sourceReader) adaptation() func(*apiextensionsv1.CustomResourceDefinition) {
	for _, variant := range r.component.Checkout.Variants {
		for _, name := range glob(r.dir, variant.File) {
			var text []byte
			if text, r.err = textfile.Read(filepath.Join(r.dir, name)); r.err != nil {
				return nil
			}
			if bytes.Contains(text, []byte(variant.Contains)) {
				r.digest.Write([]byte(variant.File + variant.Contains))
				return variant.AdaptCRD
			}
		}
	}
	return r.component.Checkout.AdaptCRD
}

func (r *sourceReader) read(patterns []string, required bool, kinds ...string) (objects []*unstructured.Unstructured) {
	for _, pattern := range patterns {
		names := glob(r.dir, pattern)
		if names == nil && required && r.err == nil {
			r.err = fmt.Errorf("%s is not a checkout of %s: it has no %s", r.dir, r.component.Repository, pattern)
		}
		for _, name := range names {
			if r.err != nil {
				return nil
			}
			var found []*unstructured.Unstructured
			found, r.err = r.readFile(filepath.Join(r.dir, name))
			objects = append(objects, slices.DeleteFunc(found, func(o *unstructured.Unstructured) bool {
				return !slices.Contains(kinds, o.GetKind())
			})...)
		}
	}
	return objects
}

func (r *sourceReader) readFile(path string) ([]*unstructured.Unstructured, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	if r.digest.Write(text); !r.parse {
		return nil, nil
	}
	return fixture.Decode(path, text)
}
