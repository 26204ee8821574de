package config

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// Build is a real component that is ready to run on this machine.
type Build struct {
	Name string
	// Path is the program or folder.
	Path string
	// Source is where it came from: a path, or an image pinned by digest.
	Source string
	// Digest covers the content alone, so one build has one digest whatever its source.
	Digest string
	// Checkout is a folder with its CRDs, or empty. CheckoutDigest covers what is read there.
	Checkout, CheckoutDigest string
	// Modified is when Path last changed, as it was found. A script runs where it lies, and so could change again.
	Modified time.Time
	// WrapperDigest is that of a script, if Digest is that of the program which it starts. Wrapped says when each file
	// that it names last changed.
	WrapperDigest string
	Wrapped       map[string]time.Time
	// Version, Branch, Commit and Changes are as in a result, and empty unless they are known.
	Version, Branch, Commit, Changes string
}

// Component is how a result names the build.
func (b Build) Component() verdict.Component {
	return verdict.Component{
		Name: b.Name, Source: b.Source, Digest: b.Digest, CheckoutDigest: b.CheckoutDigest,
		Version: b.Version, Branch: b.Branch, Commit: b.Commit, Changes: b.Changes, WrapperDigest: b.WrapperDigest,
	}
}

// CheckUnchanged refuses a build that is no longer what its digests say.
func (b Build) CheckUnchanged() error {
	files := map[string]time.Time{b.Path: b.Modified}
	maps.Copy(files, b.Wrapped)
	for path, modified := range files {
		if now, err := os.Stat(path); err != nil || !now.ModTime().Equal(modified) {
			return fmt.Errorf("%s has changed since it was first read, so results would name the wrong build", path)
		}
	}
	return nil
}

// Commands say how to build a checkout: one for whichever component it holds, or one for each by name.
type Commands struct {
	Any string
	For map[string]string
}

// Named is the command that is given by name for a component, or else for the program that it is part of.
func (c Commands) Named(component, program string) string {
	return cmp.Or(c.For[component], c.For[program])
}

func parseCommands(v value) (c Commands, err error) {
	if !v.named {
		return Commands{Any: strings.TrimSpace(v.texts[len(v.texts)-1])}, nil
	}
	c.For, err = pairs(v.texts, "COMPONENT: COMMAND")
	return c, err
}

// Isolated reports whether the lab must run in a namespace of its own.
func (c Config) Isolated() bool { return len(c.Builds) > 0 && !c.NoIsolation && c.DebugComponent == "" }

const (
	componentForm = "NAME=PATH"
	sourceForm    = "NAME=DIR"
)

// ParseComponents reads lists of NAME=PATH and NAME=IMAGE. A relative path starts from dir.
func ParseComponents(texts []string, dir string) (map[string]string, error) {
	var list []string
	for _, text := range texts {
		for i, piece := range strings.Split(strings.TrimRight(text, ", "), ",") {
			if name, _, named := strings.Cut(piece, "="); i > 0 && (!named || strings.Contains(name, "/")) {
				list[len(list)-1] += "," + piece // the comma was part of a path
			} else {
				list = append(list, piece)
			}
		}
	}
	components, err := pairs(list, componentForm)
	for name, location := range components {
		path, err := paths.Resolve(location, dir)
		if err != nil {
			return nil, err
		}
		// An image has a colon before its tag or in its digest.
		if _, err := os.Stat(path); err == nil || !strings.Contains(location, ":") {
			components[name] = path
		}
	}
	return components, err
}
