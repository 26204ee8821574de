package page

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// bugEntry is what the page says once of a bug.
type bugEntry struct {
	Title     string `json:"title"`
	Component string `json:"component"`
	// Commits is the URL that a commit's id follows, or empty.
	Commits   string   `json:"commits,omitempty"`
	Trackers  []link   `json:"trackers,omitempty"`
	Fix       link     `json:"fix,omitzero"`
	Backports [][]link `json:"backports,omitempty"`
	Spec      link     `json:"spec,omitzero"`
}

// link is shown as text if it has no URL.
type link struct {
	Text string `json:"text"`
	URL  string `json:"url,omitempty"`
}

// addBugs describes each bug by its newest result. One that has no links leaves those of an earlier one standing.
func (m *matrix) addBugs() {
	type source struct {
		run    int
		result verdict.Result
	}
	newest := map[string]source{}
	for _, c := range m.Cells {
		for i := range c.marks {
			d, kept := c.Details[i]
			if !kept {
				continue
			}
			best, found := newest[c.Bug]
			has, had := d.About != nil, best.result.About != nil
			if !found || has && !had || has == had && c.marks[i].run > best.run {
				newest[c.Bug] = source{c.marks[i].run, d.Result}
			}
			d.About, d.Title = nil, ""
			c.Details[i] = d
		}
	}
	m.Bugs = map[string]bugEntry{}
	for name, s := range newest {
		m.Bugs[name] = entryOf(s.result)
	}
}

func entryOf(r verdict.Result) bugEntry {
	entry, about := bugEntry{Title: r.Title, Component: r.FaultyComponent}, r.About
	if about == nil {
		return entry
	}
	for _, key := range about.Trackers {
		entry.Trackers = append(entry.Trackers, trackerLink(key))
	}
	repository, _ := onGitHub(about.Repository)
	in := func(path string) string {
		if repository == "" {
			return ""
		}
		return repository + path
	}
	entry.Commits = in("/commit/")
	if fix := about.Fix; fix.Pull > 0 {
		entry.Fix = link{fmt.Sprint("#", fix.Pull), in(fmt.Sprint("/pull/", fix.Pull))}
	} else if fix.Commit != "" {
		entry.Fix = link{fmt.Sprintf("%.9s", fix.Commit), in("/commit/" + url.PathEscape(fix.Commit))}
	}
	for _, b := range about.Backports {
		links := []link{{b.Branch, in("/commit/" + url.PathEscape(b.Commit))}}
		if b.Tracker != "" {
			links = append(links, trackerLink(b.Tracker))
		}
		entry.Backports = append(entry.Backports, links)
	}
	entry.Spec.Text = about.Spec
	if module, folder := onGitHub(about.Spec); module != "" {
		entry.Spec.URL = module + "/tree/HEAD" + escapePath(folder)
	}
	return entry
}

var (
	jiraKey    = regexp.MustCompile(`^[A-Z][A-Z0-9]*-\d+$`)
	gitHubPath = regexp.MustCompile(`^(github\.com/[\w.-]+/[\w.-]+)(?:/v\d+)?(/.*)?$`)
)

func trackerLink(key string) link {
	switch {
	case jiraKey.MatchString(key):
		return link{key, "https://issues.redhat.com/browse/" + key}
	case strings.HasPrefix(key, "https://"):
		return link{key, key}
	}
	return link{Text: key}
}

// onGitHub splits a path into its repository's URL and a folder. Other hosts lay their pages out in other ways.
func onGitHub(path string) (repository, folder string) {
	if parts := gitHubPath.FindStringSubmatch(path); parts != nil {
		return "https://" + parts[1], parts[2]
	}
	return "", ""
}
