package payload

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// contentDigest is the SHA-256 of a file, or of a listing of a folder's files and their digests.
func contentDigest(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return fileDigest(path)
	}
	listing := sha256.New()
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file := filepath.Join(path, name)
		if target, err := os.Stat(file); err != nil || !target.Mode().IsRegular() {
			return nil //nolint:nilerr // a link to nothing has no content, as in an image
		}
		digest, err := fileDigest(file)
		_, _ = fmt.Fprintf(listing, "%s %q\n", digest, name)
		return err
	})
	return fmt.Sprintf("sha256:%x", listing.Sum(nil)), err
}

func fileDigest(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash, _, err := v1.SHA256(file)
	return hash.String(), err
}
