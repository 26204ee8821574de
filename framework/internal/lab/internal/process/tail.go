package process

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	tailLines = 12
	lineRunes = 400
	// lineBytes is how much of a line is searched for a panic.
	lineBytes = 64 << 10
)

// panicValue finds the cause among the fields of a structured line.
var panicValue = regexp.MustCompile(`\bpanic"?[=:] ?"((?:[^"\\]|\\.)*)"`)

// Tail remembers the last lines of what is written to it, in a fixed amount of memory.
type Tail struct {
	// Panicked, if set, is told the cause of the first panic that the program reports and survives.
	Panicked func(cause string)
	// Printed, if set, is told each line.
	Printed func(line []byte)

	mu sync.Mutex
	// lines is a ring. The one at ended is still being written.
	lines [tailLines + 1][]byte
	ended int
	// crash is the line with which the Go runtime began its last words, and crashAt its number.
	crash   string
	crashAt int
}

func (t *Tail) Write(text []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for part := range bytes.Lines(text) {
		part, ends := bytes.CutSuffix(part, []byte("\n"))
		line := &t.lines[t.ended%len(t.lines)]
		if *line = append(*line, part[:min(len(part), lineBytes-len(*line))]...); ends && len(*line) > 0 {
			if t.search(*line); t.Printed != nil {
				t.Printed(*line)
			}
			t.ended++
			t.lines[t.ended%len(t.lines)] = t.lines[t.ended%len(t.lines)][:0]
		}
	}
	return len(text), nil
}

func (t *Tail) search(line []byte) {
	if t.crash == "" && (bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: "))) {
		t.crash, t.crashAt = fmt.Sprintf("%.*s", lineRunes, line), t.ended
	}
	// This is what client-go and controller-runtime log when they recover and carry on.
	if t.Panicked != nil && bytes.Contains(line, []byte("Observed a panic")) {
		if value := panicValue.FindSubmatch(line); value != nil {
			line = value[1]
		}
		t.Panicked(fmt.Sprintf("%.*s", 2*lineRunes, bytes.TrimSpace(line)))
		t.Panicked = nil
	}
}

// String returns the last lines. If they are part of a stack trace, the line with the cause comes first.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var tail []string
	first := max(t.ended-tailLines, 0)
	for i := first; i <= t.ended; i++ {
		tail = append(tail, fmt.Sprintf("%.*s", lineRunes, t.lines[i%len(t.lines)]))
	}
	if t.crash != "" && t.crashAt < first {
		tail = slices.Insert(tail, 0, t.crash, "...")
	}
	return strings.TrimSpace(strings.Join(tail, "\n"))
}
