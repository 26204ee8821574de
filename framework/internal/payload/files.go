package payload

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// maxLinks is Linux's limit on the links in one path.
const maxLinks = 40

var errNotInImage = errors.New("is not in the image")

// imageFiles is an image's file system. It downloads a layer only when the ones above lack a name.
type imageFiles struct {
	download *download
	layers   []v1.Layer
	entries  map[int]map[string]entry
	merged   map[[2]int]map[string]bool
}

func (f *imageFiles) entriesOf(position int) (entries map[string]entry, err error) {
	if f.entries[position] == nil {
		f.entries[position], err = f.download.add(f.layers[position], position)
	}
	return f.entries[position], err
}

// namesOnly stands for an image in mutate.Extract, which asks only for its layers. Given the real ones, Extract would
// drop links that climb above the root and the overwritten target of a hard link, and take /a and a for two files.
type namesOnly struct {
	v1.Image
	layers []v1.Layer
}

func (n namesOnly) Layers() ([]v1.Layer, error) { return n.layers, nil }

func listing(entries map[string]entry) (v1.Layer, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	// Whiteouts go last, or Extract would apply them to their own layer.
	for _, whiteouts := range []bool{false, true} {
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			if strings.HasPrefix(path.Base(name), ".wh.") != whiteouts {
				continue
			}
			header := tar.Header{Name: name, Typeflag: tar.TypeReg}
			if entries[name].kind == tar.TypeDir {
				header.Typeflag = tar.TypeDir
			}
			if err := writer.WriteHeader(&header); err != nil {
				return nil, err
			}
		}
	}
	err := writer.Close()
	return static.NewLayer(archive.Bytes(), types.OCIUncompressedLayer), err
}

// visible gives the names that are left once the layers from bottom to top are applied.
func (f *imageFiles) visible(bottom, top int) (map[string]bool, error) {
	if names, known := f.merged[[2]int{bottom, top}]; known {
		return names, nil
	}
	var image namesOnly
	for position := bottom; position <= top; position++ {
		entries, err := f.entriesOf(position)
		if err != nil {
			return nil, err
		}
		layer, err := listing(entries)
		if err != nil {
			return nil, err
		}
		image.layers = append(image.layers, layer)
	}
	stream, names := mutate.Extract(image), map[string]bool{}
	defer stream.Close()
	reader := tar.NewReader(stream)
	header, err := reader.Next()
	for ; err == nil; header, err = reader.Next() {
		names[header.Name] = true
	}
	// Extract ends the archive even when it fails, and gives its error after that.
	if errors.Is(err, io.EOF) {
		_, err = io.Copy(io.Discard, stream)
	}
	f.merged[[2]int{bottom, top}] = names
	return names, err
}

// find looks for name from layer top downwards, following no link.
func (f *imageFiles) find(name string, top int) (entry, error) {
	for position := top; position >= 0; position-- {
		entries, err := f.entriesOf(position)
		if err != nil {
			return entry{}, err
		}
		if e, listed := entries[name]; listed {
			if names, err := f.visible(position, top); err != nil || names[name] {
				return e, err
			}
			break
		}
	}
	return entry{}, fmt.Errorf("/%s %w", name, errNotInImage)
}

// resolve follows links as a process inside the container would, where ".." stops at the root.
func (f *imageFiles) resolve(name string) (string, entry, error) {
	current, found, links := ".", entry{kind: tar.TypeDir}, 0
	for rest := strings.Split(name, "/"); len(rest) > 0; {
		next := relative(path.Join("/", current, rest[0]))
		if rest = rest[1:]; next == "." {
			current, found = next, entry{kind: tar.TypeDir}
			continue
		}
		e, err := f.find(next, len(f.layers)-1)
		// A hard link keeps the content that its target had in the link's own layer.
		for ; err == nil && e.kind == tar.TypeLink && links <= maxLinks; links++ {
			e, err = f.find(relative(e.link), e.layer)
		}
		switch {
		case err != nil:
			return "", e, err
		case links > maxLinks:
			return "", e, fmt.Errorf("/%s has a loop of links", name)
		case e.kind != tar.TypeSymlink:
			current, found = next, e
		default:
			links++
			rest = append(strings.Split(e.link, "/"), rest...)
			if path.IsAbs(e.link) {
				current = "."
			}
		}
	}
	return current, found, nil
}
