package payload

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// maxLinks is Linux's limit on the links in one path.
const maxLinks = 40

var errNotInImage = errors.New("is not in the image")

// overlay is an image's file system. It downloads a layer only when the ones
// above cannot answer. Links are followed within the image and never written.
type overlay struct {
	remote     []v1.Layer
	layers     []*layer
	downloader *downloader
}

func newOverlay(remote []v1.Layer, d *downloader) *overlay {
	return &overlay{remote: remote, layers: make([]*layer, len(remote)), downloader: d}
}

func (o *overlay) close() {
	for _, l := range o.layers {
		if l != nil {
			_ = l.archive.Close()
		}
	}
}

func (o *overlay) layer(position int) (l *layer, err error) {
	if o.layers[position] == nil {
		o.layers[position], err = o.downloader.fetch(o.remote[position], position)
	}
	return o.layers[position], err
}

// find looks for name from layer top downwards, following no link.
func (o *overlay) find(name string, top int) (entry, error) {
	for position := top; position >= 0; position-- {
		l, err := o.layer(position)
		if err != nil {
			return entry{}, err
		}
		if e, ok := l.entries[name]; ok {
			return e, nil
		}
		if l.hides(name) {
			break
		}
	}
	return entry{}, fmt.Errorf("/%s %w", name, errNotInImage)
}

// resolve follows links as a process inside the container would, where ".." stops at the root.
func (o *overlay) resolve(name string) (string, entry, error) {
	current, found, links := ".", entry{kind: tar.TypeDir}, 0
	for rest := strings.Split(name, "/"); len(rest) > 0; {
		next := relative(path.Join("/", current, rest[0]))
		if rest = rest[1:]; next == "." {
			current, found = next, entry{kind: tar.TypeDir}
			continue
		}
		e, err := o.find(next, len(o.layers)-1)
		// A hard link keeps the content that its target had in the link's own layer.
		for ; err == nil && e.kind == tar.TypeLink && links <= maxLinks; links++ {
			e, err = o.find(relative(e.link), e.layer)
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

// children lists a folder's names in every layer that can show through. Some may be deleted.
func (o *overlay) children(dir string) ([]string, error) {
	names := map[string]bool{}
	for position := range slices.Backward(o.layers) {
		l, err := o.layer(position)
		if err != nil {
			return nil, err
		}
		for name := range l.entries {
			if name != "." && path.Dir(name) == dir {
				names[path.Base(name)] = true
			}
		}
		if l.opaque[dir] || l.hides(dir) {
			break
		}
	}
	return slices.Sorted(maps.Keys(names)), nil
}

// copyOut writes the image's file or folder to target within dir, as plain files and folders.
func (o *overlay) copyOut(name, dir, target string, limit int64) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return (&copier{from: o, to: root, limit: limit}).copy(name, target, nil)
}

type copier struct {
	from          *overlay
	to            *os.Root
	limit, copied int64
}

func (c *copier) copy(name, target string, parents []string) error {
	name, e, err := c.from.resolve(name)
	if err != nil {
		return err
	}
	const block = 4096 // even an empty file or a folder takes room
	if c.copied += e.size + block; c.copied > c.limit {
		return fmt.Errorf("/%s takes the content past the limit of %d MiB: extract the component yourself and pass its path", name, c.limit/mebibyte)
	}
	switch e.kind {
	case tar.TypeReg:
		file, err := c.to.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o750)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, io.NewSectionReader(c.from.layers[e.layer].archive, e.offset, e.size))
		return errors.Join(err, file.Close())
	case tar.TypeDir:
		return c.copyFolder(name, target, parents)
	default:
		return fmt.Errorf("/%s is neither a file nor a folder", name)
	}
}

func (c *copier) copyFolder(name, target string, parents []string) error {
	if slices.Contains(parents, name) {
		return fmt.Errorf("/%s has a loop of links", name)
	}
	children, err := c.from.children(name)
	if err != nil {
		return err
	}
	if err := c.to.Mkdir(target, 0o750); err != nil {
		return err
	}
	for _, child := range children {
		err := c.copy(path.Join(name, child), path.Join(target, child), append(parents, name))
		if err != nil && !errors.Is(err, errNotInImage) { // deleted, or a link to nothing
			return err
		}
	}
	return nil
}
