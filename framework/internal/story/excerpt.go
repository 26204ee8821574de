package story

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// What a result keeps of its story.
const (
	excerptWrites  = 8
	excerptChanges = 8
	excerptLines   = 1
)

// Concerns reports a write to what was judged. If that is not known, every write does.
func Concerns(s verdict.Story, w *verdict.Write) bool {
	return s.Judged == nil || slices.ContainsFunc(s.Judged, func(subject string) bool {
		kind, name, _ := strings.Cut(subject, " ")
		if kind == "each" {
			kind, name = name, ""
		}
		kind, _, _ = strings.Cut(kind, ".")
		return strings.EqualFold(kind, w.Kind) &&
			slices.Contains([]string{"", w.Name, path.Join(w.Namespace, w.Name)}, name)
	})
}

// Excerpt has the steps, the faults, and the last writes to what was judged, with their first. Of a write with many
// changes it prefers the fields that a finding mentions.
func Excerpt(s verdict.Story, finding string) verdict.Story {
	var chosen []int
	for i, e := range s.Events {
		// A write that changed nothing, or met an everyday conflict, matters only if it is made again and again.
		if w := e.Write; w != nil && Concerns(s, w) &&
			(changesSomething(w) || w.Refusal != "" && w.Code != http.StatusConflict || w.Repeats >= leastLoop) {
			chosen = append(chosen, i)
		}
	}
	if over := len(chosen) - excerptWrites; over > 0 && s.Judged != nil {
		chosen = slices.Delete(chosen, 1, 1+over)
	} else if over > 0 {
		chosen = chosen[over:]
	}
	part, others := verdict.Story{Judged: s.Judged, LeftOut: slices.Clone(s.LeftOut)}, 0
	for i, e := range s.Events {
		switch {
		case e.Write == nil:
		case e.Write.Fault != "" || slices.Contains(chosen, i):
			e.Write = withFewChanges(*e.Write, finding)
		default:
			others += 1 + e.Write.Repeats
			continue
		}
		part.Events = append(part.Events, e)
	}
	if others > 0 {
		part.LeftOut = append(
			part.LeftOut,
			fmt.Sprintf("Other writes (%d) are in the evidence, in %s.", others, TextFile),
		)
	}
	return part
}

func withFewChanges(w verdict.Write, finding string) *verdict.Write {
	w.Log = w.Log[max(len(w.Log)-excerptLines, 0):] // The last is the one that quotes an error.
	if over := len(w.Changes) - excerptChanges; over > 0 {
		mentioned := words(finding)
		mentions := func(c verdict.Change) int {
			if IsRestless(c.Field) {
				return -1
			}
			// Every field is below one of the object's own few.
			_, below, _ := strings.Cut(c.Field, ".")
			return len(
				slices.DeleteFunc(words(below), func(word string) bool { return !slices.Contains(mentioned, word) }),
			)
		}
		w.Changes = slices.SortedStableFunc(slices.Values(w.Changes),
			func(a, b verdict.Change) int { return mentions(b) - mentions(a) })[:excerptChanges]
		w.MoreChanges += over
	}
	return &w
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" .,:;[]()", r) })
}
