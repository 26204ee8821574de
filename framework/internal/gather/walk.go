package gather

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
)

const stdinName = "standard input"

// entry is a file on disk or in an archive. An archive's members have its path as their folder.
type entry struct {
	path string
	// size is zero when it is not known.
	size int64
	// named marks what the user gave by name, which is read whatever it is called.
	named  bool
	layers int
	open   func() (io.ReadCloser, error)
}

func (r *reader) readPath(name string) error {
	if name == Stdin {
		return r.visit(entry{path: stdinName, named: true, open: opened(r.Stdin)})
	}
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	// The folders above say what a file is, even when the user points below them.
	top, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	onDisk := func(name string, info fs.FileInfo) entry {
		return entry{
			path:  name,
			size:  info.Size(),
			named: name == top,
			open:  func() (io.ReadCloser, error) { return os.Open(name) },
		}
	}
	if !info.IsDir() {
		return r.visit(onDisk(top, info))
	}
	// With the slash, a link to a folder is followed. Links below it are followed to files only.
	return filepath.WalkDir(top+"/", func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			r.passOverFolder(name, err)
			return nil
		}
		if d.IsDir() || !r.wants(name) {
			return nil
		}
		if info, err := os.Stat(name); err != nil {
			r.passOver(entry{path: name}, err)
		} else if info.Mode().IsRegular() {
			return r.visit(onDisk(name, info))
		}
		return nil
	})
}

func opened(stream io.Reader) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) { return io.NopCloser(stream), nil }
}

// wants goes by the name alone, so that logs and other kinds cost nothing.
func (r *reader) wants(name string) bool {
	name = uncompressedName(name)
	// macOS puts a ._ file of attributes beside each file that it archives.
	if strings.HasPrefix(path.Base(name), "._") {
		return false
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".tar", ".tgz", ".txz", ".zip":
		return true
	case ".yaml", ".yml", ".json":
		at := r.catalog.locate(name)
		return !at.laidOut || at.kinds != nil
	}
	return noteReaders[path.Base(name)] != nil
}

// visit returns only the errors that end the reading.
func (r *reader) visit(e entry) error {
	before := len(r.files)
	err := r.unpack(e)
	if errors.Is(err, ErrLimit) {
		return err
	}
	if err != nil {
		// Nobody can tell what the rest of a broken archive held, so its first part would pass for all there is.
		r.files = r.files[:before]
		r.passOver(e, err)
	}
	return nil
}

func (r *reader) newFile(e entry) *file {
	f := &file{path: e.path, named: e.named, place: r.catalog.locate(uncompressedName(e.path))}
	f.place.laidOut = f.place.laidOut && f.place.kinds != nil
	r.files = append(r.files, f)
	return f
}

func (r *reader) passOver(e entry, cause error) {
	r.newFile(e).fail(r.catalog, nil, withoutPath(cause))
}

// passOverFolder counts every kind as damaged that the folder could have held.
func (r *reader) passOverFolder(name string, cause error) {
	r.files = append(r.files, &file{path: name, problem: withoutPath(cause), place: r.catalog.locateFolder(name)})
}

func withoutPath(err error) error {
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		return inPath.Err
	}
	return err
}

// load hands a file of text to the parsers.
func (r *reader) load(e entry, content io.Reader) error {
	var data bytes.Buffer
	if e.size <= r.Limits.File {
		data.Grow(int(e.size) + bytes.MinRead)
		if _, err := data.ReadFrom(io.LimitReader(content, r.Limits.File+1)); err != nil {
			return err
		}
	}
	if r.objects += int64(data.Len()); r.objects > r.Limits.Objects {
		return fmt.Errorf("%s: %w", shown(e.path), overLimit("all YAML and JSON together", r.Limits.Objects))
	}
	f := r.newFile(e)
	if max(e.size, int64(data.Len())) <= r.Limits.File {
		r.parse <- func() { f.read(r.catalog, &r.decoder, data.Bytes()) }
		return nil
	}
	f.fail(r.catalog, nil, overLimit("one file", r.Limits.File))
	// A stray file, such as a dump of metrics, is no reason to refuse the rest.
	if e.named || f.place.laidOut {
		return fmt.Errorf("%s: %w", shown(e.path), f.problem)
	}
	return nil
}

var workingDir = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	return dir
})

// shown gives a path as the user would type it.
func shown(name string) string {
	if relative, err := filepath.Rel(workingDir(), name); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return name
}
