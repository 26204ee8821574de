package scaffold

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// Module is what the user says of a team's own.
type Module struct {
	Path string
	// Component is declared in it, unless it is empty or built in.
	Component string
	// Checkout is the suite's. It may be empty if the program was built from one, or runs in one.
	Checkout string
}

// Folder is called as the go command calls the module's program.
func (m Module) Folder() string {
	prefix, _, _ := gomodule.SplitPathVersion(m.Path)
	return path.Base(prefix)
}

// Declares reports whether the module gets a declaration of its component.
func (m Module) Declares() bool {
	c := component.Find(m.Component)
	return m.Component != "" && (c == nil || !c.IsProvided())
}

// Suite is the path of this project's module.
func (Module) Suite() string { return module }

// WriteModule makes the module's folder in dir. It runs no go command, and if it fails, it leaves nothing.
func WriteModule(dir string, m Module) error {
	target := filepath.Join(dir, m.Folder())
	switch err := gomodule.CheckPath(m.Path); {
	case err != nil:
		return fmt.Errorf("--module: %w; write a path such as example.com/team/bugs", err)
	case m.Path == module:
		return errors.New("--module: that is the suite's own path")
	case m.Component != "" && !bug.NameForm.MatchString(m.Component):
		return fmt.Errorf("--component: %q will not do as a name: use lower-case words joined by dashes", m.Component)
	case paths.Exists(target):
		return fmt.Errorf("%s exists already", m.Folder())
	}
	checkout, err := m.findCheckout(dir)
	if err != nil {
		return err
	}
	if err := os.Mkdir(target, 0o755); err != nil {
		return err
	}
	err = errors.Join(m.require(target, checkout), render(target, m, "templates/module/*"))
	if declarations := filepath.Join(target, "components"); m.Declares() {
		err = errors.Join(err, os.Mkdir(declarations, 0o755), render(declarations, m, "templates/component/*"))
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(target))
	}
	return nil
}

func (m Module) findCheckout(dir string) (string, error) {
	if m.Checkout != "" {
		checkout, err := paths.Resolve(m.Checkout, dir)
		if err == nil && component.ModuleOf(checkout) != module {
			err = fmt.Errorf("--suite: %s is not a checkout of %s", m.Checkout, module)
		}
		return checkout, err
	}
	_, source, _, _ := runtime.Caller(0) // It is no path on this machine if the program was built with -trimpath.
	for _, inside := range []string{dir, filepath.Dir(source)} {
		if top, _, _ := findModule(inside); filepath.IsAbs(top) && component.ModuleOf(top) == module {
			return top, nil
		}
	}
	return "", fmt.Errorf("the module builds against a checkout of %s: name one with --suite DIR", module)
}

// require gives the module the suite's own requirements and sums, so that it builds with nothing to resolve. It needs
// the suite's exclude lines in any case, as Go does not pass those on.
func (m Module) require(target, checkout string) error {
	text, modErr := os.ReadFile(filepath.Join(checkout, "go.mod"))
	sums, sumErr := os.ReadFile(filepath.Join(checkout, "go.sum"))
	file, err := modfile.Parse(filepath.Join(checkout, "go.mod"), text, nil)
	if err := errors.Join(modErr, sumErr, err); err != nil {
		return err
	}
	err = errors.Join(file.AddModuleStmt(m.Path), file.AddRequire(module, "v0.0.0"),
		file.AddReplace(module, "", wayTo(checkout, target), ""))
	if err != nil {
		return err
	}
	file.SortBlocks()
	return errors.Join(os.WriteFile(filepath.Join(target, "go.mod"), modfile.Format(file.Syntax), 0o644),
		os.WriteFile(filepath.Join(target, "go.sum"), sums, 0o644))
}

// wayTo is relative for a checkout beside the module, which then holds on a colleague's machine too.
func wayTo(checkout, target string) string {
	if filepath.Dir(checkout) == filepath.Dir(target) {
		return "../" + filepath.Base(checkout)
	}
	return checkout
}
