package orphan

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	homePrefix = "repro-lab-"
	// lockName is a file that each owner holds a shared lock on, which the kernel drops however the owner ends.
	lockName = "owners.lock"
)

// Home is a temporary folder, and the processes whose HOME lies in it. Both go when the last of its owners leaves.
type Home struct {
	Dir  string
	lock *os.File
}

// NewHome makes one that this process owns.
func NewHome() (*Home, error) {
	dir, err := os.MkdirTemp("", homePrefix)
	if err != nil {
		return nil, err
	}
	// The file gets its name once it is locked, or the home could pass for abandoned.
	lock, err := os.CreateTemp(dir, "")
	if err == nil {
		err = errors.Join(flock(lock, syscall.LOCK_SH), os.Rename(lock.Name(), filepath.Join(dir, lockName)))
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return &Home{dir, lock}, nil
}

// Join makes this process a further owner.
func Join(dir string) (*Home, error) {
	h, err := open(dir)
	if err != nil {
		return nil, err
	}
	return h, flock(h.lock, syscall.LOCK_SH)
}

func open(dir string) (*Home, error) {
	lock, err := os.OpenFile(filepath.Join(dir, lockName), os.O_RDWR, 0)
	return &Home{dir, lock}, err
}

func flock(file *os.File, how int) error { return syscall.Flock(int(file.Fd()), how) }

// Leave ends the processes and removes the folder, unless there is another owner. If a process stays, so does the
// folder, and ClearAbandoned tries again.
func (h *Home) Leave() error {
	defer h.lock.Close()
	if flock(h.lock, syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		return nil
	}
	err := h.EndProcesses()
	if err == nil {
		err = os.RemoveAll(h.Dir)
	}
	if err != nil {
		return fmt.Errorf("left behind: %s: %w", h.Dir, err)
	}
	return nil
}

// ClearAbandoned clears this user's homes whose owners have all died.
func ClearAbandoned() (err error) {
	for _, dir := range Homes() {
		if h, unopened := open(dir); unopened == nil {
			err = errors.Join(err, h.Leave())
		}
	}
	return err
}

// Homes lists this user's.
func Homes() (dirs []string) {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if dir := filepath.Join(os.TempDir(), entry.Name()); IsOwnHome(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// IsOwnHome reports a home, and no link to one, that is this user's and that no other can enter.
func IsOwnHome(dir string) bool {
	if !strings.HasPrefix(filepath.Base(dir), homePrefix) {
		return false
	}
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && info.Mode().Perm() == 0o700 &&
		int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
