package gather

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// notes are what the files beside the layout say about it.
type notes struct {
	taken time.Time
	// timers is set in the evidence of a run, which has every object that its judge saw.
	timers *config.Timers
	failed map[schema.GroupKind]error
	// everywhere has the kinds that a run listed in all namespaces, with those that got a file.
	everywhere map[schema.GroupKind][]string
}

var noteReaders = map[string]func(*notes, catalog, string) error{
	"timestamp":           (*notes).readTimestamps,
	"not-collected.txt":   (*notes).readFailures,
	evidence.CoverageFile: (*notes).readCoverage,
	evidence.TimersFile:   (*notes).readTimers,
}

func (f *file) isNote() bool { return noteReaders[path.Base(f.path)] != nil }

// readTimestamps keeps the latest: each oc adm inspect that wrote to the folder adds its start and its end.
func (n *notes) readTimestamps(_ catalog, text string) error {
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		at, err := time.Parse("2006-01-02 15:04:05 -0700", strings.Join(words[:min(len(words), 3)], " "))
		if err == nil && at.After(n.taken) {
			n.taken = at.UTC()
		}
	}
	if n.taken.IsZero() {
		return errors.New("it holds no time")
	}
	return nil
}

func (n *notes) readFailures(c catalog, text string) error {
	n.failed = map[schema.GroupKind]error{}
	for line := range strings.Lines(text) {
		name, cause, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if i := slices.IndexFunc(c, func(k evidence.Kind) bool { return k.String() == name }); i >= 0 {
			n.failed[c[i].GroupKind()] = errors.New(cause)
		}
	}
	return nil
}

func (n *notes) readCoverage(c catalog, text string) error {
	if !strings.HasSuffix(text, "\n") {
		return errCutShort
	}
	n.everywhere = map[schema.GroupKind][]string{}
	for line := range strings.Lines(text) {
		name, namespaces, _ := strings.Cut(line, ": ")
		for _, kind := range c.where(func(k evidence.Kind) bool { return k.String() == name }) {
			n.everywhere[kind] = strings.Fields(namespaces)
		}
	}
	return nil
}

func (n *notes) readTimers(_ catalog, text string) error {
	timers := config.Defaults(config.TargetLive).Timers
	if err := json.Unmarshal([]byte(text), &timers); err != nil {
		return err
	}
	n.timers = &timers
	return nil
}
