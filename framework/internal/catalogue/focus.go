package catalogue

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	ginkgotypes "github.com/onsi/ginkgo/v2/types"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Selector chooses cases.
type Selector func(record bug.Record, caseName string) bool

// ParseFocus selects the cases whose name has a match, and those of a bug with a tracker key that matches as a whole,
// in capitals or not.
func ParseFocus(pattern string) (Selector, error) {
	name, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	key, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		return nil, err
	}
	key.Longest()
	isKey := func(tracker string) bool { return tracker != "" && key.FindString(tracker) == tracker }
	return func(record bug.Record, caseName string) bool {
		return name.MatchString(verdict.SpecName(record.Name, caseName)) || slices.ContainsFunc(record.Keys(), isKey)
	}, nil
}

// Focused returns the bugs that have a case to run, each with those cases alone.
func Focused(cfg config.Run, selected Selector) (bugs []bug.Record, err error) {
	labelled, err := ginkgotypes.ParseLabelFilter(cfg.LabelFilter)
	if err != nil {
		return nil, fmt.Errorf("labelFilter: %w", err)
	}
	pattern := cfg.Focus
	focus, err := ParseFocus(pattern)
	if err != nil {
		return nil, fmt.Errorf("focus: %w", err)
	}
	var names []string
	for _, reproducer := range All() {
		record := reproducer.Record
		record.Cases = nil
		for _, c := range reproducer.Cases {
			names = append(names, verdict.SpecName(record.Name, c.Name))
			if focus(record, c.Name) && labelled(Labels(record)) && (selected == nil || selected(record, c.Name)) {
				record.Cases = append(record.Cases, c)
			}
		}
		if record.Cases != nil {
			if err := reproducer.Check(); err != nil {
				return nil, err
			}
			bugs = append(bugs, record)
		}
	}
	if bugs == nil {
		return nil, fmt.Errorf("the focus%s matches no case; there are:\n  %s",
			strings.TrimRight(" "+strings.TrimSpace(pattern+" "+cfg.LabelFilter), " "), strings.Join(names, "\n  "))
	}
	return bugs, nil
}
