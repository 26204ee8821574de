package suite

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/onsi/ginkgo/v2"

	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// ranElsewhere reports that this ginkgo command has run the same bugs from another folder, as it does with -r.
func ranElsewhere() (bool, error) {
	claims, cacheErr := paths.Cache("suites")
	binary, err := os.Executable()
	if err := errors.Join(cacheErr, err); err != nil {
		return false, err
	}
	key := fmt.Appendln(nil, os.Getppid(), ginkgo.GinkgoRandomSeed())
	for _, bug := range catalogue.All() {
		key = fmt.Appendln(key, bug.Name)
	}
	first, err := claim(claims, fmt.Sprintf("%.8x", sha256.Sum256(key)), binary)
	return first != binary, err
}

// claim returns the test binary that first asked for a name. A claim is a link to it, and so lapses when the ginkgo
// command ends and removes its binaries.
func claim(dir, name, binary string) (first string, err error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	claims, _ := os.ReadDir(dir)
	for _, entry := range claims {
		if link := filepath.Join(dir, entry.Name()); !paths.Exists(link) {
			_ = os.Remove(link) // Another process may have.
		}
	}
	if err := os.Symlink(binary, filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return os.Readlink(filepath.Join(dir, name))
}

// runNothing still reports to the ginkgo command, which waits for each of its processes.
func runNothing(t T) {
	suiteConfig, reporterConfig := ginkgo.GinkgoConfiguration()
	suiteConfig.FailOnEmpty = false
	ginkgo.RunSpecs(t, "the same bugs, which have run from another folder", suiteConfig, reporterConfig)
}
