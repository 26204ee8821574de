package process

import (
	"errors"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
)

const (
	// logLimit is the size at which a log loses its beginning. What is kept is more than a case's evidence takes.
	logLimit = 8 << 20
	logKept  = 1 << 20
)

// Log is a file that holds the end of all that is written to it.
type Log struct {
	mu   sync.Mutex
	path string
	file *os.File
	size int64
}

// OpenLog adds to a file, which need not exist.
func OpenLog(path string) (*Log, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	return &Log{path: path, file: file, size: size}, err
}

// Write drops what the disk has no room for: a broken pipe would end the program, and pass for its crash.
func (l *Log) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.size < logLimit || l.shorten() == nil {
		n, _ := l.file.Write(text)
		l.size += int64(n)
	}
	return len(text), nil
}

// shorten replaces the file, so that a reader never sees it half written.
func (l *Log) shorten() error {
	short, err := os.OpenFile(l.path+".new", os.O_CREATE|os.O_TRUNC|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	if _, err = io.Copy(short, io.NewSectionReader(l.file, l.size-logKept, logKept)); err == nil {
		err = os.Rename(short.Name(), l.path)
	}
	if err != nil {
		return errors.Join(err, short.Close())
	}
	_ = l.file.Close()
	l.file, l.size = short, logKept
	return nil
}

// Close closes the file.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.file.Close()
}

// endLimit is how many bytes of a log a case is given.
const endLimit = 512 << 10

// keyEnd is the rest of a private key whose first line was cut off, without which its shape is not known.
var keyEnd = regexp.MustCompile(`^[^-]*-----END [A-Z ]*PRIVATE KEY-----`)

// ReadEnd gives the end of a log, in whole lines.
func ReadEnd(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return "", err
	}
	end, err := io.ReadAll(io.NewSectionReader(file, max(size-endLimit, 0), min(size, endLimit)))
	if size <= endLimit {
		return string(end), err
	}
	_, lines, _ := strings.Cut(string(end), "\n")
	// The file may itself have lost its beginning, so how much is missing is not known.
	return "[the beginning is left out]\n" + keyEnd.ReplaceAllString(lines, ""), err
}
