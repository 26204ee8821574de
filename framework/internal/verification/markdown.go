package verification

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// File is the name of the page that goes into the bug.
const File = "verification.md"

//go:embed verification.md.tmpl
var pageSource string

var page = template.Must(template.New(File).Funcs(template.FuncMap{"code": code}).Parse(pageSource))

// row compares the sides in one respect. A side has several values if its runs disagree.
type row struct {
	Name          string
	Before, After []string
}

// WriteMarkdown writes the decision for pasting into a public bug, so without the folders of this machine.
// command repeats it, suite is the version of this program, and local names any paths that the results do not.
func (d Decision) WriteMarkdown(out io.Writer, command, suite string, local ...string) error {
	var text strings.Builder
	err := page.Execute(&text, struct {
		Decision
		Command, Suite string
		Rows           []row
	}{d, command, suite, d.rows()})
	if err != nil {
		return err
	}
	for _, r := range slices.Concat(d.Before.Results, d.After.Results) {
		for _, c := range r.Components {
			local = append(local, c.Source)
		}
	}
	_, err = io.WriteString(out, withoutFolders(text.String(), local))
	return err
}

// withoutFolders shortens each absolute path to its last element, and any other under home or $TMPDIR likewise.
func withoutFolders(text string, paths []string) string {
	home, _ := os.UserHomeDir()
	dirs := []string{home, os.TempDir()}
	for _, path := range paths {
		dirs = append(dirs, filepath.Dir(path))
	}
	slices.SortFunc(dirs, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, dir := range dirs {
		if filepath.IsAbs(dir) && len(dir) > 1 {
			text = regexp.MustCompile(`([^\w.:/-])`+regexp.QuoteMeta(dir+"/")).ReplaceAllString(text, "$1./")
		}
	}
	return text
}

// Subject is the case, with the branch and the commit that the after side ran where those are known.
func (d Decision) Subject() string {
	subject, after := verdict.SpecName(d.Record.Name, d.Case), d.afterBuild()
	// Stored results are the user's text, and this goes to a bot.
	if plainName.MatchString(after.Branch) {
		subject += " on " + after.Branch
	}
	if plainName.MatchString(after.Commit) && after.Changes == "" {
		subject += fmt.Sprintf(" at %.12s", after.Commit)
	}
	return subject
}

var plainName = regexp.MustCompile(`^\w[\w./-]*$`)

// Comment is what to paste into the bug, or its pull request, once the fix is verified.
func (d Decision) Comment() string { return "/verified by " + d.Subject() }

// Trackers are the keys of the bug's clones for the after side's branch, or else the bug's own.
func (d Decision) Trackers() []string {
	if keys := d.Record.KeysOn(d.afterBuild().Branch); keys != nil {
		return keys
	}
	return d.Record.Trackers
}

func (d Decision) afterBuild() verdict.Component {
	if len(d.After.Results) == 0 {
		return verdict.Component{}
	}
	return d.faulty(d.After.Results[0])
}

func (d Decision) rows() []row {
	rows := []row{
		{"Build", []string{d.Before.Build}, []string{d.After.Build}},
		d.row("Branch", func(r verdict.Result) []string { return []string{d.faulty(r).Branch} }),
		d.row("Version", func(r verdict.Result) []string { return []string{d.faulty(r).Version} }),
		d.row("Commit", func(r verdict.Result) []string { return []string{d.faulty(r).Commit, d.faulty(r).Changes} }),
		{"Verdicts", tally(d.Before), tally(d.After)},
		d.row("Expected", func(r verdict.Result) []string { return []string{r.Expected} }),
		d.row("Actual", func(r verdict.Result) []string { return []string{r.Actual} }),
		d.row("Watched", func(r verdict.Result) []string {
			if r.Watched == nil || r.Verdict != verdict.NotReproduced && !r.Watched.RanOut {
				return nil
			}
			return []string{r.Watched.String()}
		}),
		d.row("Faults", func(r verdict.Result) (faults []string) {
			for _, fault := range r.Faults {
				faults = append(faults, fault.String())
			}
			return faults
		}),
		d.row("Hub", hub),
		d.row("Setup", setup),
		d.row("Release", releaseOf),
		d.row("Payload", func(r verdict.Result) []string { return []string{r.ReleaseImage, r.PayloadDigest} }),
		d.row("Real",
			func(r verdict.Result) []string { return describe(slices.Concat(r.Components, r.HubOperators), true) }),
		d.row("Stand-ins", func(r verdict.Result) []string { return describe(r.Components, false) }),
		d.row("Assumed", func(r verdict.Result) []string { return r.Assumed }),
		d.row("Job", func(r verdict.Result) []string { return []string{r.JobURL} }),
	}
	return slices.DeleteFunc(rows, func(r row) bool { return len(r.Before)+len(r.After) == 0 })
}

func (d Decision) row(name string, values func(verdict.Result) []string) row {
	distinct := func(s Side) (all []string) {
		for _, r := range s.Results {
			for _, value := range values(r) {
				if value != "" && !slices.Contains(all, value) {
					all = append(all, value)
				}
			}
		}
		return all
	}
	return row{name, distinct(d.Before), distinct(d.After)}
}

func hub(r verdict.Result) []string {
	if inLab(r) {
		return []string{"lab"}
	}
	return []string{"live"}
}

func releaseOf(r verdict.Result) []string { return []string{cmp.Or(r.ResolvedRelease, r.Release)} }

func tally(s Side) (runs []string) {
	for _, r := range s.Results {
		runs = append(runs,
			fmt.Sprintf("%s in %.0fs on %s", r.Verdict, r.Seconds, r.StartedAt.UTC().Format("2006-01-02 15:04 MST")))
	}
	return runs
}

func describe(components []verdict.Component, wantReal bool) (lines []string) {
	for _, c := range components {
		if isReal := c.Source != verdict.StandIn; isReal && wantReal {
			lines = append(lines, strings.Join([]string{c.Name + ":", c.Source, c.Version, c.Digest}, " "))
		} else if !isReal && !wantReal {
			lines = append(lines, c.Name)
		}
	}
	return lines
}

// code sets text from a user or a cluster in a code span on one line, where it can be
// neither markup nor a command to a bot that reads comments.
func code(text string) string {
	text = strings.Join(strings.Fields(report.Printable(text)), " ")
	return "`" + strings.NewReplacer("`", "'", "|", `\|`).Replace(text) + "`"
}
