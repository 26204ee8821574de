package payload

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

const (
	whiteoutPrefix = ".wh."
	opaqueMarker   = ".wh..wh..opq"
	mebibyte       = 1 << 20
	progressStep   = 64 * mebibyte
)

// layer is a downloaded archive and its table of contents. Names are clean and relative.
type layer struct {
	archive *os.File
	entries map[string]entry
	deleted map[string]bool // names that this layer removes from those below
	opaque  map[string]bool // folders whose content below is hidden
}

type entry struct {
	kind         byte
	link         string
	offset, size int64
	layer        int
}

// downloader fetches layers into dir until their unpacked size passes limit.
type downloader struct {
	dir         string
	progress    io.Writer
	limit, used int64
}

// Write counts unpacked bytes.
func (d *downloader) Write(data []byte) (int, error) {
	before := d.used
	if d.used += int64(len(data)); d.used > d.limit {
		return 0, d.tooLarge()
	}
	if d.used/progressStep > before/progressStep {
		_, _ = fmt.Fprintf(d.progress, "    %d MiB unpacked\n", d.used/mebibyte)
	}
	return len(data), nil
}

func (d *downloader) tooLarge() error {
	return fmt.Errorf("its layers exceed the limit of %d MiB: extract the component yourself and pass its path", d.limit/mebibyte)
}

func (d *downloader) fetch(remote v1.Layer, position int) (*layer, error) {
	size, err := remote.Size()
	if err != nil {
		return nil, err
	}
	if size > d.limit-d.used {
		return nil, d.tooLarge()
	}
	_, _ = fmt.Fprintf(d.progress, "  layer %d: %.1f MiB\n", position+1, float64(size)/mebibyte)
	stream, err := remote.Uncompressed()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	archive, err := os.CreateTemp(d.dir, "layer-")
	if err != nil {
		return nil, err
	}
	// Without a name the file takes no space once this process is gone, however it ends.
	_ = os.Remove(archive.Name())
	l := &layer{archive: archive, entries: map[string]entry{}, deleted: map[string]bool{}, opaque: map[string]bool{}}
	// Reading to the end is what checks the layer's digest.
	if _, err = io.Copy(io.MultiWriter(d, archive), stream); err == nil {
		err = l.index(position)
	}
	if err != nil {
		return nil, errors.Join(err, archive.Close())
	}
	return l, nil
}

func (l *layer) index(position int) error {
	if _, err := l.archive.Seek(0, io.SeekStart); err != nil {
		return err
	}
	reader := tar.NewReader(l.archive)
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading layer %d: %w", position+1, err)
		}
		name := relative(header.Name)
		if !filepath.IsLocal(name) {
			return fmt.Errorf("layer %d has a path that leads out of the image: %q", position+1, header.Name)
		}
		offset, err := l.archive.Seek(0, io.SeekCurrent)
		if err != nil {
			return err
		}
		l.add(name, entry{kind: header.Typeflag, link: header.Linkname, offset: offset, size: header.Size, layer: position})
	}
}

func (l *layer) add(name string, e entry) {
	dir, base := path.Dir(name), path.Base(name)
	// An archive need not list a file's folders.
	for parent := dir; parent != "."; parent = path.Dir(parent) {
		if _, listed := l.entries[parent]; listed {
			break
		}
		l.entries[parent] = entry{kind: tar.TypeDir, layer: e.layer}
	}
	switch {
	case base == opaqueMarker:
		l.opaque[dir] = true
	case strings.HasPrefix(base, whiteoutPrefix):
		l.deleted[path.Join(dir, strings.TrimPrefix(base, whiteoutPrefix))] = true
	default:
		l.entries[name] = e
	}
}

// hides reports whether lower layers' copies of name are out of sight.
func (l *layer) hides(name string) bool {
	for name != "." {
		parent := path.Dir(name)
		above, listed := l.entries[parent]
		if l.deleted[name] || l.opaque[parent] || listed && above.kind != tar.TypeDir {
			return true
		}
		name = parent
	}
	return false
}

func relative(name string) string { return path.Clean(strings.TrimLeft(name, "/")) }
