package page

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	. "github.com/ocp-repro/ocp-repro/framework/internal/report/reporttest"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// storeStory puts a story in a folder.
func storeStory(t testing.TB, dir string, story verdict.Story) (size int64) {
	data, err := json.Marshal(story)
	must(t, err)
	must(t, os.MkdirAll(dir, 0o755))
	must(t, os.WriteFile(filepath.Join(dir, verdict.StoryFile), data, 0o600))
	return int64(len(data))
}

func withStory(bug string, v verdict.Verdict, evidence string) verdict.Result {
	r := Result(bug, "4.21", v, verdict.Fixed)
	r.Expected, r.Story, r.Evidence = "", &verdict.Story{LeftOut: []string{"more"}}, evidence
	return r
}

// wholes retells the whole story of what each cell shows, or says why there is none.
func wholes(t *testing.T, m *matrix) (stories []string) {
	for _, c := range m.Cells {
		d := c.Details[c.Current[0]]
		var story telling
		if d.Whole != nil {
			unpacked, err := gzip.NewReader(bytes.NewReader(d.Whole))
			must(t, err)
			must(t, json.NewDecoder(unpacked).Decode(&story))
		}
		stories = append(stories, retold(story)+d.WhyNotWhole)
	}
	return stories
}

func TestAWholeStoryComesOnlyFromAFileInItsRunsFolder(t *testing.T) {
	outside := t.TempDir()
	dir, story := filepath.Join(outside, "run"), verdict.Story{Events: []verdict.Event{writeTo("a")}}
	for _, folder := range []string{outside, dir, filepath.Join(dir, "good")} {
		storeStory(t, folder, story)
	}
	file := func(folder string) string {
		must(t, os.Mkdir(filepath.Join(dir, folder), 0o755))
		return filepath.Join(dir, folder, verdict.StoryFile)
	}
	must(t, os.Symlink("..", filepath.Join(dir, "linked-folder")))
	must(t, os.Symlink(filepath.Join(outside, verdict.StoryFile), file("linked-file")))
	must(t, syscall.Mkfifo(file("pipe"), 0o600))
	must(t, os.WriteFile(file("cut"), []byte(`{"events": [`), 0o600))
	must(t, os.WriteFile(file("other"), []byte(`{}`), 0o600))
	run, want := Run(1, withStory("good", verdict.Reproduced, "good")), []string{"start >a"}
	for _, evidence := range []string{
		"", "..", outside, "linked-folder", "linked-file", "pipe", "cut", "other", "gone",
	} {
		run.Results = append(run.Results, withStory("bad"+evidence, verdict.Reproduced, evidence))
		want = append(want, errNoStory.Error())
	}
	store(t, dir, run, false)
	_, m := merge(t, outside, dir)
	equal(t, wholes(t, &m), want)
}

func TestTheMostUrgentStoriesComeFirstWhereRoomIsShort(t *testing.T) {
	dir := t.TempDir()
	size := storeStory(t, filepath.Join(dir, "e"), verdict.Story{Events: []verdict.Event{writeTo("a")}})
	run := Run(1, withStory("well", verdict.NotReproduced, "e"), withStory("back", verdict.Reproduced, "e"))
	within := func(stories allowance) *matrix {
		return newMatrix([]outline{outlineOf(dir, run, func() (report.Run, error) { return run, nil })}, nil, stories)
	}
	all := within(forEndedRuns)
	equal(t, wholes(t, all), []string{"start >a", "start >a"})
	packed := int64(len(all.Cells[0].Details[0].Whole))
	for _, short := range []allowance{{read: 2*size - 1, held: 1 << 20}, {read: 1 << 20, held: 2 * packed}} {
		equal(t, wholes(t, within(short)), []string{errNoRoom.Error(), "start >a"})
	}
}

func TestALongStoryWaitsForTheEndOfTheRun(t *testing.T) {
	dir, run := t.TempDir(), Run(1, withStory("bug", verdict.Reproduced, "e"))
	long := strings.Repeat("a", int(forARunningRun.read))
	storeStory(t, filepath.Join(dir, "e"), verdict.Story{Events: []verdict.Event{writeTo(long)}})
	for _, run.Unswept = range []bool{true, false} {
		data, err := Of(dir, run)
		must(t, err)
		if has := bytes.Contains(data, []byte(`"whole":"`)); has == run.Unswept {
			t.Errorf("the run is still going: %t; its page has the story: %t", run.Unswept, has)
		}
	}
}
