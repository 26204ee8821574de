package process

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	tailLines = 12
	lineRunes = 400
	logPoll   = 50 * time.Millisecond
)

var (
	// crash is how the Go runtime begins its last words.
	crash = regexp.MustCompile(`^(panic|fatal error): `)
	// survivedPanic is what client-go and controller-runtime log when they recover from one and carry on.
	survivedPanic = "Observed a panic"
	// panicValue finds the cause among the fields of a structured line.
	panicValue = regexp.MustCompile(`\bpanic"?[=:] ?"((?:[^"\\]|\\.)*)"`)
)

// Tail returns the end of the log. If that is part of a stack trace, the line with the cause comes first.
func (p Program) Tail() string {
	data, _ := os.ReadFile(p.Log)
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	start := max(len(lines)-tailLines, 0)
	tail := slices.Clone(lines[start:])
	if i := slices.IndexFunc(lines[:start], crash.MatchString); i >= 0 {
		tail = slices.Insert(tail, 0, lines[i], "...")
	}
	for i, line := range tail {
		tail[i] = fmt.Sprintf("%.*s", lineRunes, line)
	}
	return strings.Join(tail, "\n")
}

// WatchForPanic follows the log until ctx ends, or until the program reports a panic that it survived.
func (p Program) WatchForPanic(ctx context.Context) error {
	file, err := os.Open(p.Log)
	if err != nil {
		return err
	}
	defer file.Close()
	log, line := bufio.NewReader(file), ""
	for ctx.Err() == nil {
		more, err := log.ReadString('\n')
		if line += more; err != nil {
			time.Sleep(logPoll)
			continue
		}
		if strings.Contains(line, survivedPanic) {
			if value := panicValue.FindStringSubmatch(line); value != nil {
				line = value[1]
			}
			return fmt.Errorf("%s panicked: %.*s\nits log ends:\n%s", p.name(), 2*lineRunes, strings.TrimSpace(line),
				p.Tail())
		}
		line = ""
	}
	return nil
}
