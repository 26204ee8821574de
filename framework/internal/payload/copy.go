package payload

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// copyOut writes the image's file or folder to target within dir, as plain files and folders.
func copyOut(layers []v1.Layer, name, dir, target string, limit int64, progress io.Writer) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	file, err := os.CreateTemp(dir, "layers-")
	if err != nil {
		return err
	}
	defer file.Close()
	// Without a name the file takes no space once this process is gone, however it ends.
	_ = os.Remove(file.Name())
	files := &imageFiles{
		download: &download{file: file, progress: progress, limit: limit * readFactor},
		layers:   layers, entries: map[int]map[string]entry{}, merged: map[[2]int]map[string]bool{},
	}
	return (&copier{from: files, to: root, limit: limit}).copy(name, target, nil)
}

type copier struct {
	from          *imageFiles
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
		return fmt.Errorf("/%s takes the content past the limit of %d MiB: %s", name, c.limit/mebibyte, extractByHand)
	}
	switch e.kind {
	case tar.TypeReg:
		file, err := c.to.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o750)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, io.NewSectionReader(c.from.download.file, e.offset, e.size))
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
	names, err := c.from.visible(0, len(c.from.layers)-1)
	if err != nil {
		return err
	}
	if err := c.to.Mkdir(target, 0o750); err != nil {
		return err
	}
	for child := range names {
		if child == "." || path.Dir(child) != name {
			continue
		}
		err := c.copy(child, path.Join(target, path.Base(child)), append(parents, name))
		if err != nil && !errors.Is(err, errNotInImage) { // a link to nothing
			return err
		}
	}
	return nil
}
