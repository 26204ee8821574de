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
	mebibyte      = 1 << 20
	progressStep  = 64 * mebibyte
	extractByHand = "extract the component yourself and pass its path"
)

// entry is a member of a layer. Its content lies at offset in the download.
type entry struct {
	kind         byte
	link         string
	offset, size int64
	layer        int
}

// download keeps unpacked layers end to end in one file, until their size passes limit.
type download struct {
	file        *os.File
	progress    io.Writer
	limit, used int64
}

func (d *download) Write(data []byte) (int, error) {
	before := d.used
	if d.used += int64(len(data)); d.used > d.limit {
		return 0, d.tooLarge()
	}
	if d.used/progressStep > before/progressStep {
		fmt.Fprintf(d.progress, "    %d MiB unpacked\n", d.used/mebibyte)
	}
	return d.file.Write(data)
}

func (d *download) tooLarge() error {
	return fmt.Errorf("its layers exceed the limit of %d MiB: %s", d.limit/mebibyte, extractByHand)
}

// add fetches a layer, and returns its entries by clean, relative name.
func (d *download) add(layer v1.Layer, position int) (map[string]entry, error) {
	size, err := layer.Size()
	if err != nil {
		return nil, err
	}
	if size > d.limit-d.used {
		return nil, d.tooLarge()
	}
	fmt.Fprintf(d.progress, "  layer %d: %.1f MiB\n", position+1, float64(size)/mebibyte)
	stream, err := layer.Uncompressed()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	start := d.used
	// Reading to the end is what checks the layer's digest.
	if _, err := io.Copy(d, stream); err != nil {
		return nil, err
	}
	archive, entries := io.NewSectionReader(d.file, start, d.used-start), map[string]entry{}
	for reader := tar.NewReader(archive); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, fmt.Errorf("reading layer %d: %w", position+1, err)
		}
		name := relative(header.Name)
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("layer %d has a path that leads out of the image: %q", position+1, header.Name)
		}
		offset, _ := archive.Seek(0, io.SeekCurrent)
		entries[name] = entry{header.Typeflag, header.Linkname, start + offset, header.Size, position}
		// An archive need not list a file's folders.
		for dir := path.Dir(name); dir != "." && entries[dir].kind == 0; dir = path.Dir(dir) {
			entries[dir] = entry{kind: tar.TypeDir, layer: position}
		}
	}
}

func relative(name string) string { return path.Clean(strings.TrimLeft(name, "/")) }
