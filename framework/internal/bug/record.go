// Package bug reads bug.yaml, the record of what is known about a bug.
package bug

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

// Workaround is the case that applies the remedy.
const Workaround = "workaround"

// Record is a bug.yaml.
type Record struct {
	Name  string `yaml:"name"`
	Title string `yaml:"title"`
	// Cause says in a sentence what the component does wrong. A reproduction gives it as its reason.
	Cause    string   `yaml:"cause"`
	Trackers []string `yaml:"trackers"`
	// Topology names the kind of hub that the bug needs.
	Topology string `yaml:"topology"`
	// Component is the one at fault, as the lab names it. A guard has none.
	Component     string `yaml:"component"`
	JiraComponent string `yaml:"jiraComponent"`
	// ShipsWith says whose version the cases' entries give.
	ShipsWith Carrier `yaml:"shipsWith"`
	// Introduced is the commit that brought the bug. A build that lacks it never had the bug.
	Introduced string `yaml:"introduced"`
	// Fix names the commit that mends the bug, in the component's repository.
	Fix *Fix `yaml:"fix"`
	// Backports bring the fix to other branches. Those of one branch are oldest first.
	Backports []Backport `yaml:"backports"`
	// Guard marks a spec with no known defect, which always expects healthy behaviour.
	Guard bool `yaml:"guard"`
	// Reported is the release to run on when none is asked for.
	Reported   release.Version `yaml:"reported"`
	Workaround string          `yaml:"workaround"`
	// Decides is the case that shows whether a build has the fix.
	Decides string `yaml:"decides"`
	Cases   []Case `yaml:"cases"`
}

// Fix is the commit that mends a bug on the main branch.
type Fix struct {
	Commit string `yaml:"commit" json:"commit"`
	Pull   int    `yaml:"pull" json:"pull,omitempty"`
	// Before is a commit with the bug, if that is not the fix's first parent.
	Before string `yaml:"before" json:"before,omitempty"`
}

// Backport is a commit that brings a fix to a release branch.
type Backport struct {
	Branch string `yaml:"branch" json:"branch"`
	Commit string `yaml:"commit" json:"commit"`
	// Tracker is the key of the bug's clone for that branch.
	Tracker string `yaml:"tracker" json:"tracker,omitempty"`
}

var commitForm = regexp.MustCompile(`^[0-9a-f]{9,40}$`)

// Carrier is the product that ships a component.
type Carrier string

// The carriers.
const (
	Payload Carrier = "payload"
	MCE     Carrier = "mce"
)

// Need is a prerequisite without which the runner skips a case.
type Need string

// The needs.
const (
	RealComponent Need = "real-component"
	LiveHub       Need = "live-hub"
	Lab           Need = "lab"
)

// Case is what is known about one case.
type Case struct {
	Name  string `yaml:"name"`
	Needs Need   `yaml:"needs"`
	// Window is how long the shared judges watch, for a controller that is slow by design.
	Window   time.Duration `yaml:"window"`
	Affected []Entry       `yaml:"affected"`
	Fixed    []Entry       `yaml:"fixed"`
	// Unaffected lists what never had the bug.
	Unaffected []Entry `yaml:"unaffected"`
}

func (c Case) entries() entries { return slices.Concat(c.Affected, c.Fixed, c.Unaffected) }

// Entry is one version, and how its state is known.
type Entry struct {
	Version release.Version `yaml:"version"`
	// Commit is the one that was run, in an entry that was measured.
	Commit string `yaml:"commit"`
	// Since is the first day on which every dated build of a fixed entry's stream has the fix.
	Since  release.Day `yaml:"since"`
	Source string      `yaml:"source"`
}

// Measured reports an entry that comes from a run, not from reading.
func (e Entry) Measured() bool {
	return e.Commit != "" || strings.HasPrefix(strings.TrimPrefix(e.Source, "not "), "reproduced on ")
}

// NameForm is what the names of bugs and cases look like.
var NameForm = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)

// Parse reads a record strictly.
func Parse(data []byte) (Record, error) {
	documents, err := textfile.DecodeYAML[Record](data)
	if err != nil {
		return Record{}, fmt.Errorf("bug.yaml: %w", err)
	}
	if len(documents) != 1 {
		return Record{}, fmt.Errorf("bug.yaml has %d YAML documents: it needs exactly one", len(documents))
	}
	r := documents[0]
	r.ShipsWith = cmp.Or(r.ShipsWith, Payload)
	if err := r.validate(); err != nil {
		return r, fmt.Errorf("bug.yaml of %q: %w", r.Name, err)
	}
	return r, nil
}

func isCommitOrEmpty(text string) bool { return text == "" || commitForm.MatchString(text) }

func (r Record) validate() error {
	const digits = "9 to 40 hexadecimal digits"
	var errs []error
	require := func(ok bool, format string, args ...any) {
		if !ok {
			errs = append(errs, fmt.Errorf(format, args...))
		}
	}
	require(NameForm.MatchString(r.Name), "name must be lower-case words joined by dashes")
	require(r.Title != "", "title is missing")
	require(r.Topology != "", "topology is missing")
	for _, field := range [][2]string{{"topology", r.Topology}, {"component", r.Component}} {
		require(field[1] == "" || NameForm.MatchString(field[1]),
			"%s %q must be lower-case words joined by dashes", field[0], field[1])
	}
	require(!r.Reported.IsZero(), "reported is missing")
	require(r.ShipsWith == Payload || r.ShipsWith == MCE, "shipsWith must be %s or %s", Payload, MCE)
	require(r.Case(r.Decides).Name != "", "decides names %q, which is not a case", r.Decides)
	if fix := r.Fix; fix != nil {
		require(commitForm.MatchString(fix.Commit) && isCommitOrEmpty(fix.Before), "fix needs commits of "+digits)
	}
	require(isCommitOrEmpty(r.Introduced), "introduced needs a commit of "+digits)
	require(r.Fix != nil || len(r.Backports) == 0, "backports need the fix that they bring")
	for _, b := range r.Backports {
		require(b.Branch != "" && commitForm.MatchString(b.Commit),
			"each backport needs a branch, and a commit of "+digits)
	}
	seen := map[string]bool{}
	for _, c := range r.Cases {
		require(NameForm.MatchString(c.Name) && !seen[c.Name],
			"case %q needs a name of its own: lower-case words joined by dashes", c.Name)
		seen[c.Name] = true
		require(slices.Contains([]Need{"", RealComponent, LiveHub, Lab}, c.Needs),
			"case %s: needs must be %s, %s or %s", c.Name, RealComponent, LiveHub, Lab)
		for _, e := range slices.Concat(c.Affected, c.Unaffected) {
			require(e.Since.IsZero(), "case %s: since dates a fix, and %s is not listed as fixed", c.Name, e.Version)
		}
		require(c.Window == 0 || c.Window >= time.Second, "case %s: write its window like 90s or 5m", c.Name)
		versions := map[string]bool{}
		for _, e := range c.entries() {
			require(isCommitOrEmpty(e.Commit), "case %s: the entry of %s needs a commit of "+digits, c.Name, e.Version)
			require(!e.Version.IsZero() && e.Source != "", "case %s: each entry needs a version and a source", c.Name)
			require(!versions[e.Version.String()], "case %s lists %s twice", c.Name, e.Version)
			versions[e.Version.String()] = true
		}
	}
	return textfile.FirstErrors(errs)
}

// Keys are all the bug's tracker keys: its own, and then those of its backports.
func (r Record) Keys() []string {
	keys := slices.Clone(r.Trackers)
	for _, b := range r.Backports {
		if b.Tracker != "" && !slices.Contains(keys, b.Tracker) {
			keys = append(keys, b.Tracker)
		}
	}
	return keys
}

// KeysOn are those of the bug's clones for one branch.
func (r Record) KeysOn(branch string) []string {
	return Record{Backports: r.BackportsTo(branch)}.Keys()
}

// Case returns the case of that name, or the zero Case.
func (r Record) Case(name string) Case {
	if i := slices.IndexFunc(r.Cases, func(c Case) bool { return c.Name == name }); i >= 0 {
		return r.Cases[i]
	}
	return Case{}
}
