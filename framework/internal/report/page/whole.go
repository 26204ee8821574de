package page

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// allowance is how many bytes of whole stories a page may read, and how many it may hold once they are compressed.
type allowance struct{ read, held int64 }

var (
	forEndedRuns = allowance{read: 128 << 20, held: 3 << 20}
	// A run that is still going makes its page again after every job.
	forARunningRun = allowance{read: 512 << 10, held: 3 << 20}
)

// Why a page lacks a whole story.
var (
	errNoRoom  = errors.New("this page has no room for it")
	errNoStory = errors.New("the evidence has no " + verdict.StoryFile + " that can be read")
)

// addWholeStories gives each cell's current results the story in their evidence. What a cell shows comes first, and
// of that the most urgent.
func (m *matrix) addWholeStories(left allowance) {
	var shown, behind []wish
	for _, c := range m.Cells {
		shown = append(shown, wish{cell: c, mark: c.Current[0]})
		for _, i := range c.Current[1:] {
			behind = append(behind, wish{cell: c, mark: i})
		}
	}
	slices.SortStableFunc(shown, func(a, b wish) int {
		return a.cell.state(a.mark).Kind.Compare(b.cell.state(b.mark).Kind)
	})
	for _, w := range append(shown, behind...) {
		d := w.cell.Details[w.mark]
		if !isExcerpt(d.Result.Story) {
			continue
		}
		var err error
		if d.Whole, err = left.take(m.Runs[w.cell.marks[w.mark].run].dir, d.Result); err != nil {
			d.WhyNotWhole = err.Error()
		}
		w.cell.Details[w.mark] = d
	}
}

// isExcerpt reports a story that lacks something, which the evidence may have.
func isExcerpt(story *verdict.Story) bool {
	return story != nil && (story.LeftOut != nil || slices.ContainsFunc(story.Events,
		func(e verdict.Event) bool { return e.Write != nil && e.Write.MoreChanges > 0 }))
}

// take gives a result's whole story as the JSON of a telling, compressed with gzip.
func (left *allowance) take(dir string, r verdict.Result) ([]byte, error) {
	if left.held <= 0 {
		return nil, errNoRoom
	}
	story, err := left.readStory(dir, r.Evidence)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(packer).Encode(tell(story, r)), packer.Close()); err != nil {
		return nil, err
	}
	// The page holds it in base64.
	if left.held -= int64(packed.Len()) * 4 / 3; left.held < 0 {
		return nil, errNoRoom
	}
	return packed.Bytes(), nil
}

// readStory stays inside dir, also through links, because the folder's name comes from a file.
func (left *allowance) readStory(dir, folder string) (story verdict.Story, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return story, errNoStory
	}
	defer root.Close()
	name := filepath.Join(folder, verdict.StoryFile)
	// Opening a pipe would wait for ever.
	info, err := root.Stat(name)
	if err != nil || folder == "" || !info.Mode().IsRegular() {
		return story, errNoStory
	} else if info.Size() > left.read {
		return story, errNoRoom
	}
	left.read -= info.Size()
	data, err := root.ReadFile(name)
	if err != nil || json.Unmarshal(data, &story) != nil || story.Events == nil {
		return story, errNoStory
	}
	return story, nil
}
