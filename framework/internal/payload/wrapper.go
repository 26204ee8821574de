package payload

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

// unwrap gives a script the digest of the Go programs that it names, so that one program is one build whatever starts
// it. A script that names none keeps its own.
func unwrap(build config.Build) (config.Build, error) {
	w := wrapping{files: map[string]time.Time{}}
	if err := w.follow(build.Path); err != nil || w.programs == nil {
		return build, err
	}
	slices.Sort(w.programs)
	build.Digest = oneDigest(slices.Compact(w.programs))
	build.WrapperDigest, build.Wrapped = oneDigest(w.scripts), w.files
	return build, nil
}

func oneDigest(digests []string) string {
	if len(digests) == 1 {
		return digests[0]
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Append(nil, digests)))
}

// wrapping is what lies behind a script, and behind the scripts that it names.
type wrapping struct {
	files map[string]time.Time
	// scripts and programs are digests.
	scripts, programs []string
}

func (w *wrapping) follow(script string) error {
	text, _ := textfile.Read(script) // A folder, or a file too large for this, is no script.
	if !bytes.HasPrefix(text, []byte("#!")) {
		return nil
	}
	w.scripts = append(w.scripts, fmt.Sprintf("sha256:%x", sha256.Sum256(text)))
	for _, path := range pathsIn(script, string(text)) {
		info, err := os.Stat(path)
		if _, seen := w.files[path]; seen || err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
			continue
		}
		w.files[path] = info.ModTime()
		// Components are written in Go, and tools such as env and tee are not.
		if _, notGo := buildinfo.ReadFile(path); notGo != nil {
			err = w.follow(path)
		} else {
			var digest string
			digest, err = fileDigest(path)
			w.programs = append(w.programs, digest)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var (
	comment = regexp.MustCompile(`(?m)(^|\s)#.*`)
	// What is left between a shell's quotes, operators and expansions may be a path, with spaces in it or without.
	between = regexp.MustCompile(`\$\w+|["'\x60;|&<>(){}=\n]`)
)

// pathsIn reads each path as it stands, as one beside the script ($(dirname "$0")/manager), and as the script's own
// with an ending ($0.real).
func pathsIn(script, text string) (paths []string) {
	for _, piece := range between.Split(comment.ReplaceAllString(text, "\n"), -1) {
		for _, word := range append(strings.Fields(piece), piece) {
			if filepath.IsAbs(word) {
				paths = append(paths, filepath.Clean(word))
			}
			if strings.Contains(word, "/") {
				paths = append(paths, filepath.Join(filepath.Dir(script), word))
			} else if word != "" {
				paths = append(paths, script+word)
			}
		}
	}
	return paths
}
