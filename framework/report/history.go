package report

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// History is some runs, oldest first.
type History []Run

// ReadHistory finds the results at any depth under each path. A run that is found twice counts once.
func ReadHistory(paths ...string) (History, error) {
	var history History
	for _, root := range paths {
		files, err := findResults(root)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			run, err := Read(file)
			if err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(history, func(o Run) bool { return run.RunID != "" && o.RunID == run.RunID && o.start().Equal(run.start()) }) {
				history = append(history, run)
			}
		}
	}
	slices.SortStableFunc(history, func(a, b Run) int { return cmp.Or(a.start().Compare(b.start()), cmp.Compare(a.RunID, b.RunID)) })
	return history, nil
}

func findResults(root string) (files []string, err error) {
	info, err := os.Stat(root)
	if err != nil || !info.IsDir() {
		return []string{root}, err
	}
	// The separator makes the walk follow a root that is a link.
	err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ResultsFile {
			files = append(files, path)
		}
		return err
	})
	if err == nil && files == nil {
		err = fmt.Errorf("%s holds no %s", root, ResultsFile)
	}
	return files, err
}

// start is the time of the first case, for results that do not give the run's own.
func (run Run) start() time.Time {
	if run.StartedAt.IsZero() && len(run.Results) > 0 {
		return run.Results[0].StartedAt
	}
	return run.StartedAt
}

func conclusive(r verdict.Result) bool {
	return r.Verdict == verdict.Reproduced || r.Verdict == verdict.NotReproduced
}
