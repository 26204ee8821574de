package bug

import (
	"fmt"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// History is the commits that a build has.
type History interface {
	// Age is larger for a commit than for any that descends from it.
	Age(commit string) (age int, has bool)
}

// Build is what is known of the program that a record is asked about.
type Build struct {
	// Versions has the most exact first: the first one that the record can place decides.
	Versions []release.Version
	// Branch is the one that ships those versions, or empty.
	Branch string
	// History is nil unless the build's commit is known.
	History History
}

// Place says what a case should show on a build: by its commits where the record names any, or else by its version.
func (r Record) Place(caseName string, b Build) verdict.Placement {
	if r.Guard || caseName == Workaround {
		return verdict.Placement{Expectation: verdict.Fixed}
	}
	c := r.Case(caseName)
	if b.History != nil {
		if placement := r.byAncestry(c, b); placement.Expectation != verdict.UnknownVersion {
			return placement
		}
	}
	for _, v := range b.Versions {
		if expectation := c.place(v); expectation != verdict.UnknownVersion {
			// A commit that has none of the landmarks is older than whatever showed the bug to be gone.
			gone := expectation == verdict.Fixed && b.History == nil &&
				!c.mayPredateFix(v, r.BackportsTo(b.Branch) != nil)
			return verdict.Placement{Expectation: expectation, Gone: gone}
		}
	}
	if r.Fix != nil {
		return verdict.Placement{Expectation: verdict.Fixed, Why: "the record has a fix, and no entry for this build"}
	}
	return verdict.Placement{Expectation: verdict.UnknownVersion}
}

// Expectation is Place for a build of which only the version is known.
func (r Record) Expectation(caseName string, version release.Version) verdict.Expectation {
	return r.Place(caseName, Build{Versions: []release.Version{version}}).Expectation
}

// landmark is a commit from which on the record expects something.
type landmark struct {
	commit string
	verdict.Placement
	backport bool
}

// landmarks has what was measured first, since that wins over what the same commit was meant to do.
func (r Record) landmarks(c Case) (all []landmark) {
	add := func(commit string, expectation verdict.Expectation, gone bool, why string) {
		if commit != "" {
			placement := verdict.Placement{Expectation: expectation, Gone: gone, Why: fmt.Sprintf(why, commit)}
			all = append(all, landmark{commit: commit, Placement: placement})
		}
	}
	for _, e := range c.Affected {
		add(e.Commit, verdict.Affected, false, "it has %.12s, on which the bug was reproduced")
	}
	for _, e := range c.Fixed {
		add(e.Commit, verdict.Fixed, true, "it has %.12s, on which the bug was shown to be gone")
	}
	for _, e := range c.Unaffected {
		add(e.Commit, verdict.Unaffected, false, "it has %.12s, which never had the bug")
	}
	if r.Fix != nil {
		add(r.Fix.Commit, verdict.Fixed, true, "it has the fix, %.12s")
	}
	for _, b := range r.Backports {
		// Until it has been run, nothing shows that a backport is complete.
		add(b.Commit, verdict.Fixed, false, "it has the backport %.12s")
		all[len(all)-1].backport = true
	}
	add(r.Introduced, verdict.Affected, false, "it has %.12s, which brought the bug, and no fix that is on record")
	return all
}

// newest is the latest landmark in a history.
func (r Record) newest(c Case, h History) (newest landmark, least int, found bool) {
	for _, l := range r.landmarks(c) {
		if age, has := h.Age(l.commit); has && (!found || age < least) {
			newest, least, found = l, age, true
		}
	}
	return newest, least, found
}

// NeedsOlderCommits reports that a history which has been cut short may lack the commit that would place it.
func (r Record) NeedsOlderCommits(caseName string, h History) bool {
	c := r.Case(caseName)
	_, _, found := r.newest(c, h)
	return !found && r.landmarks(c) != nil && !r.Guard && caseName != Workaround
}

func (r Record) byAncestry(c Case, b Build) verdict.Placement {
	var own stream
	if len(b.Versions) > 0 {
		own = c.of(b.Versions[0].Stream())
	}
	backports := r.BackportsTo(b.Branch)
	lacks := func(commit string) bool { _, has := b.History.Age(commit); return commit != "" && !has }
	affected := func(why string) verdict.Placement { return verdict.Placement{Expectation: verdict.Affected, Why: why} }
	switch l, age, found := r.newest(c, b.History); {
	case l.backport && backports != nil && lacks(backports[len(backports)-1].Commit):
		return affected("it has only a part of the backport")
	case l.backport && slices.ContainsFunc(own.affected, func(e Entry) bool { return lacks(e.Commit) }):
		return affected(l.Why + ", but the bug was reproduced on a later commit")
	case found:
		// A bug that shows on the very commit which was to mend it has not come back.
		l.Gone = l.Gone && (age > 0 || r.Fix == nil || l.commit != r.Fix.Commit)
		return l.Placement
	// A branch that needed a backport, or is listed as affected, got the bug by a commit of its own.
	case r.Introduced != "" && backports == nil && !own.affected.has(release.Version.IsStream):
		why := fmt.Sprintf("it lacks %.12s, which brought the bug", r.Introduced)
		return verdict.Placement{Expectation: verdict.Unaffected, Why: why}
	case len(own.unaffected) > 0:
		return verdict.Placement{Expectation: verdict.Unaffected, Why: "its stream is on record as unaffected"}
	case r.Fix != nil:
		return affected("it has neither the fix nor a backport that is on record")
	}
	return verdict.Placement{Expectation: verdict.UnknownVersion}
}

// BackportsTo returns those of one branch, oldest first.
func (r Record) BackportsTo(branch string) (backports []Backport) {
	for _, b := range r.Backports {
		if b.Branch == branch {
			backports = append(backports, b)
		}
	}
	return backports
}

// FixesIn returns the commits of a history that were to mend the bug, oldest first: the fix, or its backports.
func (r Record) FixesIn(h History) (commits []string) {
	if r.Fix != nil {
		commits = append(commits, r.Fix.Commit)
	}
	for _, b := range r.Backports {
		commits = append(commits, b.Commit)
	}
	return slices.DeleteFunc(commits, func(commit string) bool { _, has := h.Age(commit); return !has })
}
