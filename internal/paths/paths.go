// Package paths reads file names as people type them, and finds the cache.
package paths

import (
	"fmt"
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

// Cache is a path in this suite's folder of the user's cache.
func Cache(names ...string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("finding a cache: %w", err)
	}
	return filepath.Join(cache, "ocp-repro", filepath.Join(names...)), nil
}
