package payload

import (
	"context"
	"crypto/sha256"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
)

// Copy is Resolve for a path, and gives a copy in dir. It leaves a script where it lies, since that may look for the
// real program beside itself.
func (s *Store) Copy(ctx context.Context, c *component.Component, path, dir string) (config.Build, error) {
	if c.Image.Marker == "" && checkProgram(path) == nil && isCompiled(path) {
		build, err := copyProgram(path, filepath.Join(dir, filepath.Base(path)))
		if build.Name = c.Name; err != nil {
			return build, fmt.Errorf("copying %s: %w", path, err)
		}
		return build, nil
	}
	build, err := s.Resolve(ctx, c, path)
	if err != nil || c.Image.Marker == "" {
		return build, err
	}
	to := filepath.Join(dir, filepath.Base(build.Path))
	if err := os.CopyFS(to, os.DirFS(build.Path)); err != nil {
		return build, fmt.Errorf("copying %s: %w", build.Path, err)
	}
	copied, err := s.Resolve(ctx, c, to)
	if copied.Source = build.Source; err == nil && copied.Digest != build.Digest {
		err = fmt.Errorf("%s changed while it was copied, or has a link that leads out of it", build.Path)
	}
	return copied, err
}

func isCompiled(path string) bool {
	program, err := elf.Open(path)
	return err == nil && program.Close() == nil
}

// copyProgram reads a program once, and so its digest is that of the very bytes which run.
func copyProgram(from, to string) (build config.Build, err error) {
	original, err := os.Open(from)
	if err != nil {
		return build, err
	}
	defer original.Close()
	copied, err := os.OpenFile(to, os.O_CREATE|os.O_WRONLY, 0o700)
	if err != nil {
		return build, err
	}
	digest := sha256.New()
	before, beforeErr := original.Stat()
	_, err = io.CopyBuffer(digest, io.TeeReader(original, copied), make([]byte, 1<<20))
	after, afterErr := original.Stat()
	written, writtenErr := copied.Stat()
	source, sourceErr := filepath.Abs(from)
	if err := errors.Join(err, beforeErr, afterErr, writtenErr, sourceErr, copied.Close()); err != nil {
		return build, err
	} else if !after.ModTime().Equal(before.ModTime()) || written.Size() != before.Size() {
		return build, errors.New("it changed meanwhile")
	}
	return config.Build{
		Path: to, Source: source, Digest: fmt.Sprintf("sha256:%x", digest.Sum(nil)), Modified: written.ModTime(),
	}, nil
}
