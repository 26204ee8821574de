// Package paths reads file names as people type them.
package paths

import (
	"os"
	"path/filepath"
	"strings"
)

// Resolve makes a path absolute. "~/", which shells leave alone in a file or after NAME=, starts from the home folder,
// and a relative path from dir.
func Resolve(path, dir string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return filepath.Abs(path)
}

// Exists reports whether path leads to a file or folder.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
