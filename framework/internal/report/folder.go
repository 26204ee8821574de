package report

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/gofrs/flock"
)

// What a run's folder holds.
const (
	ResultsFile = "results.json"
	JUnitFile   = "junit_repro.xml"
	// PageFile ends in -summary.html, which is what Spyglass shows.
	PageFile    = "repro-summary.html"
	EvidenceDir = "evidence"
	// EarlierDir keeps what earlier runs wrote to the same folder.
	EarlierDir = "earlier"
)

// ErrRunning means that the run of a folder has not ended.
var ErrRunning = errors.New("is still going")

// Claim makes dir a new run's folder until release is called or the process ends. An earlier run's results move to a
// folder under EarlierDir. Its ledger stays, so that one cleanup finds all that is pending.
func Claim(dir string) (release func(), err error) {
	if err := CheckEnded(dir); err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(dir, ResultsFile)); err == nil {
		// Results that cannot be read are kept too.
		earlier, _ := Read(filepath.Join(dir, ResultsFile))
		if err := SetAside(dir, earlier.RunID, JUnitFile, PageFile, EvidenceDir, ResultsFile); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(filepath.Join(dir, EvidenceDir), 0o755); err != nil {
		return nil, err
	}
	return lock(dir)
}

// CheckEnded returns ErrRunning while a process has a claim on dir.
func CheckEnded(dir string) error {
	release, err := lock(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		release()
	}
	return err
}

// lock takes the evidence folder, because the run's is published and should hold no lock file.
func lock(dir string) (release func(), err error) {
	held := flock.New(filepath.Join(dir, EvidenceDir), flock.SetFlag(os.O_RDONLY))
	if locked, err := held.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("the run in %s %w", dir, ErrRunning)
	}
	return func() { _ = held.Close() }, nil
}

var unsafeInName = regexp.MustCompile(`[^\w.-]+`)

// SetAside moves those of dir's entries that exist into a new folder under EarlierDir.
func SetAside(dir, label string, names ...string) error {
	if err := os.MkdirAll(filepath.Join(dir, EarlierDir), 0o755); err != nil {
		return err
	}
	earlier, err := os.ReadDir(filepath.Join(dir, EarlierDir))
	if err != nil {
		return err
	}
	var to string
	for n := len(earlier) + 1; to == "" || errors.Is(err, fs.ErrExist); n++ {
		to = filepath.Join(dir, EarlierDir, fmt.Sprintf("%d_%.63s", n, unsafeInName.ReplaceAllString(label, "-")))
		err = os.Mkdir(to, 0o755)
	}
	if err != nil {
		return err
	}
	for _, name := range names {
		err := os.Rename(filepath.Join(dir, name), filepath.Join(to, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
