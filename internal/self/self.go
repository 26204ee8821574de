// Package self names this program, for the commands that it prints.
package self

import (
	"os"
	"path"
	"regexp"
	"runtime/debug"
	"strings"
)

const ownModule = "github.com/ocp-repro/ocp-repro"

// Name is repro, or the program of another module, which has other bugs.
var Name = func() string {
	executable, _ := os.Executable() // A child's first argument is its role.
	build, _ := debug.ReadBuildInfo()
	return nameOf(build, executable)
}()

var majorVersion = regexp.MustCompile(`/v\d+$`)

func nameOf(build *debug.BuildInfo, executable string) string {
	switch {
	case build == nil || build.Main.Path == "" || build.Main.Path == ownModule:
		return "repro"
	case executable == "" || strings.HasSuffix(build.Path, ".test"):
		// A suite has no command line. This is what go build calls the one at its module's top.
		return path.Base(majorVersion.ReplaceAllString(build.Main.Path, ""))
	}
	return path.Base(executable)
}
