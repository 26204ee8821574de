package page

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

// Of gives the page of the run in dir, as one self-contained HTML file.
func Of(dir string, run report.Run) ([]byte, error) {
	stories := forEndedRuns
	if run.Unswept {
		stories = forARunningRun
	}
	own := outlineOf(dir, run, func() (report.Run, error) { return run, nil })
	return newMatrix([]outline{own}, nil, stories).page()
}

// Merged is the page of some stored runs.
type Merged struct {
	Page []byte
	Runs int
	// Explored counts the results that were left out for having a fault from repro explore.
	Explored int
	// Damaged says why each file that the page lacks could not be read.
	Damaged []error
}

// Merge finds the results at any depth under each path, and makes a page whose links work from pageDir. A run that is
// found twice counts once. It holds one run in memory at a time.
func Merge(pageDir string, paths ...string) (Merged, error) {
	var runs []outline
	var damaged []error
	var files []string
	for _, root := range paths {
		found, unread, err := findResults(root)
		if err != nil {
			return Merged{}, err
		}
		files, damaged = append(files, found...), append(damaged, unread...)
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		run, err := readOutline(file, pageDir)
		if err != nil {
			damaged = append(damaged, err)
		} else if i := slices.IndexFunc(runs, run.same); i < 0 {
			runs = append(runs, run)
		} else if run.fullerThan(runs[i]) {
			runs[i] = run
		}
	}
	if len(runs) == 0 {
		return Merged{}, errors.Join(damaged...)
	}
	slices.SortStableFunc(runs, func(a, b outline) int {
		return cmp.Or(a.StartedAt.Compare(b.StartedAt), cmp.Compare(a.ID, b.ID))
	})
	m := mergedMatrix(runs, damaged)
	page, err := m.page()
	return Merged{Page: page, Runs: len(m.Runs), Explored: m.Explored, Damaged: damaged}, err
}

// mergedMatrix has only results of the specs as they are written.
func mergedMatrix(runs []outline, damaged []error) *matrix {
	leftOut := 0
	var kept []outline
	for i := range runs {
		run := &runs[i]
		all := len(run.marks)
		run.marks = slices.DeleteFunc(run.marks, mark.explored)
		if leftOut += all - len(run.marks); len(run.marks)+len(run.leaks) > 0 {
			kept = append(kept, *run)
		}
	}
	if kept == nil { // A page needs a run to name.
		kept = runs[len(runs)-1:]
	}
	m := newMatrix(kept, damaged, forEndedRuns)
	m.Explored = leftOut
	return m
}

func findResults(root string) (files []string, unread []error, err error) {
	info, err := os.Stat(root)
	if err != nil || !info.IsDir() {
		return []string{filepath.Clean(root)}, nil, err
	}
	// The separator makes the walk follow a root that is a link.
	err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			unread = append(unread, err)
		} else if entry.Name() == report.ResultsFile {
			files = append(files, path)
		}
		return nil
	})
	if err == nil && files == nil && unread == nil {
		err = fmt.Errorf("%s holds no %s", root, report.ResultsFile)
	}
	return files, unread, err
}

// outline is what the page keeps of every run: a mark for each result, and a way back to the rest.
type outline struct {
	ID        string    `json:"id"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	// Folder is the run's, as a URL relative to the page.
	Folder  string `json:"folder"`
	HasPage bool   `json:"hasPage,omitempty"`
	JobURL  string `json:"jobURL,omitempty"`

	dir        string
	marks      []mark
	leaks      []string
	allSkipped bool
	reread     func() (report.Run, error)
}

func outlineOf(dir string, run report.Run, reread func() (report.Run, error)) outline {
	o := outline{
		ID: run.RunID, StartedAt: run.StartedAt.UTC(), Folder: ".",
		dir: dir, leaks: run.Leaks(), allSkipped: run.AllSkipped(), reread: reread,
	}
	for i, r := range run.Results {
		if o.StartedAt.IsZero() {
			o.StartedAt = r.StartedAt.UTC()
		}
		o.JobURL = cmp.Or(o.JobURL, r.JobURL)
		o.marks = append(o.marks, markOf(r, i))
	}
	return o
}

func readOutline(file, pageDir string) (outline, error) {
	read := func() (report.Run, error) { return report.Read(file) }
	run, err := read()
	if err != nil {
		return outline{}, err
	}
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(filepath.Dir(file), name))
		return err == nil
	}
	o := outlineOf(filepath.Dir(file), run, read)
	for i, r := range run.Results {
		o.marks[i].evidenceGone = r.Evidence != "" && !exists(r.Evidence)
	}
	from, fromErr := filepath.Abs(pageDir)
	to, toErr := filepath.Abs(filepath.Dir(file))
	folder, err := filepath.Rel(from, to)
	o.Folder, o.HasPage = "./"+escapePath(folder), exists(report.PageFile)
	return o, errors.Join(fromErr, toErr, err)
}

func escapePath(path string) string { return (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() }

func (o outline) same(other outline) bool {
	// The tries of one exploration share an id and may start together, so only their folders tell them apart.
	tried := slices.ContainsFunc(o.marks, mark.explored) || slices.ContainsFunc(other.marks, mark.explored)
	return o.ID != "" && o.ID == other.ID && o.StartedAt.Equal(other.StartedAt) &&
		(!tried || filepath.Base(o.dir) == filepath.Base(other.dir))
}

// fullerThan chooses between copies of a run, of which one may have been taken early or without its evidence.
func (o outline) fullerThan(other outline) bool {
	fullness := func(run outline) []int {
		answers, folders := 0, 0
		for _, m := range run.marks {
			answers += m.state.Value().weight()
			if !m.evidenceGone {
				folders++
			}
		}
		return []int{answers, -len(run.leaks), folders}
	}
	return slices.Compare(fullness(o), fullness(other)) > 0
}
