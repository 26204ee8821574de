// Package jsonfile keeps a JSON document that several processes update and that a crash cannot leave half written.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/ocp-repro/ocp-repro/internal/atomicfile"
	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

// Read decodes the file at path.
func Read[T any](path string) (T, error) {
	var doc T
	file, err := os.Open(path)
	if err != nil {
		return doc, err
	}
	defer file.Close()
	// Results come back from bug trackers and editors, some of which add a byte-order mark.
	data, err := io.ReadAll(textfile.Decode(file))
	if err != nil {
		return doc, err
	}
	if err := json.Unmarshal(data, &doc); err != nil {
		return doc, fmt.Errorf("%s: %w", path, err)
	}
	return doc, nil
}

// Update changes the document under a lock. A missing file starts as the zero document.
func Update[T any](path string, change func(*T) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	// The folder is published, so it is the lock itself and holds no lock file.
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	doc, err := Read[T](path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := change(&doc); err != nil {
		return err
	}
	data, err := json.MarshalIndent(doc, "", "  ")
	if err != nil {
		return err
	}
	data = append(data, '\n')
	if stored, _ := os.ReadFile(path); bytes.Equal(stored, data) { // A write waits for the disk.
		return nil
	}
	return atomicfile.Write(path, data, 0o644)
}
