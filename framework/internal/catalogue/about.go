package catalogue

import (
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// About is what a result keeps of the record, so that a page can link to it without this program.
func (r *Reproducer) About() *verdict.About {
	about := &verdict.About{Trackers: r.Trackers, Spec: r.Package}
	if c := component.Find(r.Component); c != nil {
		about.Repository = c.Repository
	}
	if r.Fix != nil {
		about.Fix = verdict.Mend{Commit: r.Fix.Commit, Pull: r.Fix.Pull}
	}
	for _, b := range r.Backports {
		about.Backports = append(about.Backports, verdict.Mend{Commit: b.Commit, Branch: b.Branch, Tracker: b.Tracker})
	}
	return about
}
