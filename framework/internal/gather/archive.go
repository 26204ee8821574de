package gather

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"strings"

	"github.com/ulikunitz/xz"
)

const tarMagicOffset = 257

func uncompressedName(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".xz")
}

// unpack goes by content, since attachments are often misnamed. Nothing is extracted to disk under its own name.
func (r *reader) unpack(e entry) error {
	if e.layers > r.Limits.Layers {
		return fmt.Errorf("%s: %w of %d archives and compressions inside each other", shown(e.path), ErrLimit,
			r.Limits.Layers)
	}
	raw, err := e.open()
	if err != nil {
		return err
	}
	defer raw.Close()
	content := bufio.NewReader(raw)
	head, err := content.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	var inner io.Reader
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		inner, err = gzip.NewReader(content)
	case bytes.HasPrefix(head, []byte("\xfd7zXZ\x00")):
		inner, err = xz.NewReader(content)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return r.unzip(e, raw, content)
	case len(head) > tarMagicOffset && bytes.HasPrefix(head[tarMagicOffset:], []byte("ustar")):
		return r.untar(e, content)
	default:
		return r.load(e, content)
	}
	if err != nil {
		return err
	}
	return r.unpack(entry{path: e.path, named: e.named, layers: e.layers + 1, open: opened(inner)})
}

func (r *reader) untar(archive entry, content io.Reader) error {
	for members := tar.NewReader(content); ; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			// A compression's checksum comes after the archive's end and its padding.
			_, err = io.Copy(io.Discard, io.LimitReader(content, r.Limits.File))
			return err
		} else if err != nil {
			return err
		}
		err = r.member(archive, header.Name, header.Size, header.Typeflag == tar.TypeReg, opened(members))
		if err != nil {
			return err
		}
	}
}

func (r *reader) unzip(archive entry, raw, content io.Reader) error {
	// A zip's index is at its end, so one that comes as a stream is spooled first.
	file, seekable := raw.(*os.File)
	if !seekable || archive.size == 0 {
		var err error
		if file, err = os.CreateTemp("", "repro-zip-"); err != nil {
			return err
		}
		defer file.Close()
		if err := os.Remove(file.Name()); err != nil {
			return err
		}
		if archive.size, err = io.Copy(file, io.LimitReader(content, r.Limits.Archived+1)); err != nil {
			return err
		}
		if archive.size > r.Limits.Archived {
			return r.tooMuchArchived(archive)
		}
	}
	members, err := zip.NewReader(file, archive.size)
	if err != nil {
		return err
	}
	for _, m := range members.File {
		err := r.member(archive, m.Name, int64(min(m.UncompressedSize64, math.MaxInt64)), m.Mode().IsRegular(), m.Open)
		if err != nil {
			return err
		}
	}
	return nil
}

// member checks the limits against what the header declares, before anything is unpacked.
func (r *reader) member(
	archive entry, name string, size int64, regular bool, open func() (io.ReadCloser, error),
) error {
	if size > r.Limits.Archived-r.archived {
		return r.tooMuchArchived(archive)
	}
	r.archived += size
	if r.entries++; r.entries > r.Limits.Entries {
		return fmt.Errorf("%s: %w of %d files in archives", shown(archive.path), ErrLimit, r.Limits.Entries)
	}
	// PowerShell's Compress-Archive separates folders with backslashes.
	name = archive.path + path.Clean("/"+strings.ReplaceAll(name, `\`, "/"))
	if !regular || !r.wants(name) {
		return nil
	}
	return r.visit(entry{path: name, size: size, layers: archive.layers + 1, open: open})
}

func (r *reader) tooMuchArchived(archive entry) error {
	return fmt.Errorf("%s: %w", shown(archive.path), overLimit("what archives hold", r.Limits.Archived))
}
