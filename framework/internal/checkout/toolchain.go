package checkout

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// goSettings change what Go compiles. The go command is asked, since go env -w sets them too.
var goSettings = strings.Fields(`GOVERSION GOTOOLCHAIN GOFLAGS GOEXPERIMENT GOFIPS140 GOWORK GOOS GOARCH GOAMD64 GOARM64
	GOPPC64 CC CXX CGO_ENABLED CGO_CFLAGS CGO_CPPFLAGS CGO_CXXFLAGS CGO_LDFLAGS`)

var (
	// buildVariable is one that compilers and Makefiles read. The whole environment would differ in each terminal.
	buildVariable = regexp.MustCompile(`^(GO|GO_\w+|\w*FLAGS|\w*TAGS|PKG_CONFIG\w*|SOURCE_DATE_EPOCH)$`)
	commandWord   = regexp.MustCompile(`[\w./~+-]+`)
)

// Toolchain is a digest of what, besides the commit and its own text, decides what a command builds: Go's version and
// settings, the variables of compilers, and the variables and programs that the command names.
func Toolchain(ctx context.Context, command string) string {
	ask := exec.CommandContext(ctx, "go", append([]string{"env"}, goSettings...)...)
	ask.Dir = "/"               // In a module, it would answer for that module's toolchain.
	settings, _ := ask.Output() // A command may need no Go.
	facts := []string{string(settings)}
	for _, variable := range slices.Sorted(slices.Values(environment())) {
		name, _, _ := strings.Cut(variable, "=")
		named := regexp.MustCompile(`\$\{?` + regexp.QuoteMeta(name) + `\b`).MatchString(command)
		if buildVariable.MatchString(name) || named && name != "OUT" && name != "PWD" {
			facts = append(facts, variable)
		}
	}
	expanded := os.ExpandEnv(strings.ReplaceAll(command, "~/", "$HOME/"))
	for _, word := range append(commandWord.FindAllString(expanded, -1), "cc") {
		// A relative path is the commit's own.
		if path, err := exec.LookPath(word); err == nil && filepath.IsAbs(path) {
			if info, err := os.Stat(path); err == nil {
				facts = append(facts, fmt.Sprint(word, info.Size(), info.ModTime().UnixNano()))
			}
		}
	}
	return digest(facts...)
}
