package acceptance_test

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

// anyGoFileHas looks at every Go file below a folder.
func anyGoFileHas(t *testing.T, dir, pattern string) bool {
	wanted := regexp.MustCompile(pattern)
	for name, text := range filesIn(t, dir) {
		if filepath.Ext(name) == ".go" && wanted.MatchString(text) {
			return true
		}
	}
	return false
}

// Only a real build shows that a control is a good one. This shows that no bug goes without.
func TestEveryBugWithAComponentNamesAControl(t *testing.T) {
	for _, r := range catalogue.All() {
		folder := filepath.Join(checkout, "reproducers", r.Folder)
		if r.Component != "" && !anyGoFileHas(t, folder, `(?m)^\t+r\.Control\(`) {
			t.Errorf("%s names no control, so a build that drops the feature would be verified", r.Name)
		}
	}
}

func TestNewWritesThePlaceForAControl(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"--topology", "bare", "--component", "hive"}, {"--topology", "hive"}} {
		dir, _ := bareCheckout(t)
		command(dir, append([]string{"new", "fresh"}, args...)...).start(t).exits(t, report.ExitOK)
		if !anyGoFileHas(t, filepath.Join(dir, "reproducers"), `r\.Control\(`) {
			t.Errorf("a new spec with %v has no place for a control", args)
		}
	}
}
