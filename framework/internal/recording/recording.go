// Package recording writes what a run has measured into the bugs' records.
package recording

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/atomicfile"
	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

// Files has the path of each bug's record, by the bug's name. A nil one records nothing.
type Files map[string]string

// Find refuses, before anything runs, what could not be recorded. It looks in the module of the working directory.
func Find(batches []schedule.Batch) (Files, error) {
	root, err := os.Getwd()
	for err == nil && component.ModuleOf(root) == "" && root != filepath.Dir(root) {
		root = filepath.Dir(root)
	}
	files := Files{}
	for _, batch := range batches {
		if batch.Config.Quick {
			return nil, errors.New("a quick run does not wait for a new verdict to be sure: leave out --quick")
		} else if batch.Rehearses() {
			return nil, errors.New("a rehearsal says nothing about a build: give --repo, --component or " +
				"--release-image, and leave out the other bugs with --no-rehearsals")
		}
		for _, job := range batch.Runnable() {
			r := catalogue.Find(job.Bug)
			if err := checkVersion(batch, r.Record); err != nil {
				return nil, err
			}
			files[r.Name] = filepath.Join(root, "reproducers", r.Folder, "bug.yaml")
			if _, record, err := read(files[r.Name]); err != nil || record.Name != r.Name {
				return nil, errors.Join(fmt.Errorf("run it in the module that has the record of %s", r.Name), err)
			}
		}
	}
	return files, err
}

func checkVersion(batch schedule.Batch, record bug.Record) error {
	switch cfg := batch.Config; {
	case cfg.Target == config.TargetLive:
	case batch.Label.Build != "" && cfg.Builds[record.Component].Version == "":
		return fmt.Errorf("%s is not the tip of a branch that %s declares, as its remote has it, "+
			"and so has no version: use --branches",
			batch.Label.Build, record.Component)
	case batch.Label.Build != "":
	case record.ShipsWith == bug.MCE && cfg.MCE == "":
		return fmt.Errorf("the build of %s has no version: give --mce", record.Component)
	case record.ShipsWith == bug.Payload && cfg.Release == nil:
		return fmt.Errorf("the build of %s has no version: give --release", record.Component)
	}
	return nil
}

func read(path string) ([]byte, bug.Record, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, bug.Record{}, err
	}
	record, err := bug.Parse(text)
	return text, record, err
}

// Write records each case and version whose every run gave an answer. The error names those that it left out.
func (files Files) Write(results []verdict.Result, out io.Writer) error {
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(files)) {
		measured, refused := measurements(name, results)
		if errs = append(errs, refused...); measured == nil {
			continue
		}
		text, _, err := read(files[name])
		if err == nil {
			text, err = bug.Amend(text, measured)
		}
		if err == nil {
			err = atomicfile.Write(files[name], text, 0o644)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", files[name], err))
		} else {
			fmt.Fprintf(out, "Recorded in %s (entries: %d)\n", report.Printable(files[name]), len(measured))
		}
	}
	return errors.Join(errs...)
}

func measurements(name string, results []verdict.Result) (measured []bug.Measurement, refused []error) {
	cells := map[[2]string][]verdict.Result{}
	var order [][2]string
	for _, r := range results {
		// A guard and a workaround expect the same of every build.
		if r.Bug != name || r.Guard || r.Case == bug.Workaround || r.Verdict == verdict.Skipped && !r.NeverHadIt() {
			continue
		}
		at := [2]string{r.Case, cmp.Or(versionOf(r), r.On())}
		if cells[at] == nil {
			order = append(order, at)
		}
		cells[at] = append(cells[at], r)
	}
	for _, at := range order {
		if m, err := measurement(cells[at]); err != nil {
			refused = append(refused,
				fmt.Errorf("not recorded: %s on %s: %w", cells[at][0].Name(), cells[at][0].On(), err))
		} else {
			measured = append(measured, m)
		}
	}
	return measured, refused
}

func versionOf(r verdict.Result) string {
	if r.Lab {
		return r.Faulty().Version
	} else if catalogue.Find(r.Bug).ShipsWith == bug.Payload {
		return r.ResolvedRelease
	}
	for _, operator := range r.HubOperators {
		if operator.Name == "mce" {
			return operator.Version
		}
	}
	return ""
}

func measurement(repeats []verdict.Result) (bug.Measurement, error) {
	r := repeats[0]
	for _, other := range repeats {
		switch {
		case other.Rehearsal:
			return bug.Measurement{}, errors.New("it was a rehearsal")
		case other.FailsControl():
			return bug.Measurement{}, errors.New("it fails a control")
		case other.Verdict == verdict.Inconclusive:
			return bug.Measurement{}, errors.New("it was inconclusive")
		// Only the shared judges wait for true time by themselves.
		case other.Verdict.Conclusive() && !other.InTrueTime() && catalogue.Find(r.Bug).Topology != component.Bare &&
			!(verdict.Placement{Expectation: other.Expectation}).Expects(other.Verdict):
			return bug.Measurement{}, errors.New("it is unexpected, and needs a longer look: run it with --true-time")
		case other.Verdict == verdict.Reproduced: // A bug that showed once is there.
			r = other
		}
	}
	version, err := release.ParseVersion(versionOf(r))
	if err != nil {
		return bug.Measurement{}, errors.New("its build has no version")
	}
	build := r.Faulty()
	on := cmp.Or(build.Branch, fmt.Sprintf("%.19s", build.Digest), "a live hub")
	m := bug.Measurement{
		Case: r.Case, Shows: verdict.Fixed,
		Entry: bug.Entry{Version: version, Commit: build.Commit, Source: "not reproduced on " + on},
	}
	switch {
	case r.Verdict == verdict.Reproduced:
		m.Shows, m.Source = verdict.Affected, "reproduced on "+on
	case r.Verdict == verdict.Skipped:
		m.Shows, m.Commit, m.Source = verdict.Unaffected, "", "lacks the commit that brought it"
	case r.NeverHadIt():
		m.Shows = verdict.Unaffected
	}
	return m, nil
}
