package story

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// faultWords say what each kind of fault did to a request.
var faultWords = map[verdict.FaultKind]string{
	verdict.Fail: "it was failed", verdict.LoseAnswer: "its answer was lost", verdict.Hold: "it was held",
	verdict.Conflict: "another writer came first", verdict.Lag: "it lagged",
	verdict.LagAfter: "its kind's watch then lagged", verdict.KillAfter: "the program was then killed",
}

// Text is a story in lines.
func Text(s verdict.Story) string {
	var text strings.Builder
	detail := func(parts ...string) {
		fmt.Fprintf(&text, "%10s%s\n", "", strings.ReplaceAll(strings.Join(parts, ""), "\n", `\n`))
	}
	for _, e := range s.Events {
		w := e.Write
		if w == nil {
			fmt.Fprintf(&text, "%5.2fs  == %s: %s\n", e.At, e.Stage, e.Step)
			continue
		}
		if fmt.Fprintf(&text, "%5.2fs  %s\n", e.At, Headline(w)); w.Refusal != "" {
			detail(w.Refusal)
		}
		for _, change := range w.Changes {
			if w.Verb == "create" {
				detail(change.Field, ": ", change.To)
			} else {
				detail(change.Field, ": ", fromTo(change))
			}
		}
		if w.MoreChanges > 0 {
			detail(fmt.Sprintf("and %d more fields", w.MoreChanges))
		}
		for _, line := range w.Log {
			detail("log: ", line)
		}
	}
	for _, note := range s.LeftOut {
		fmt.Fprintln(&text, note)
	}
	return text.String()
}

func fromTo(c verdict.Change) string {
	return cmp.Or(c.From, "(none)") + " -> " + cmp.Or(c.To, "(none)")
}

func name(o verdict.Object) string {
	text := strings.TrimSpace(o.Kind + " " + path.Join(o.Namespace, o.Name))
	if o.Spoke {
		return text + " on the spoke"
	}
	return text
}

// Headline is a write without its fields.
func Headline(w *verdict.Write) string {
	line := w.Verb + " " + name(w.Object)
	if w.Subresource != "" {
		line = w.Verb + " " + w.Subresource + " of " + name(w.Object)
	}
	switch {
	case w.Code >= 400:
		line += fmt.Sprintf(": refused (%d)", w.Code)
	case w.Code > 0 && w.Changes == nil && (w.Verb == "update" || w.Verb == "patch"):
		line += ": no change"
	}
	if w.Repeats > 0 {
		line += fmt.Sprintf(", %d times", w.Repeats+1)
	}
	if w.Fault != "" {
		line += " [fault: " + cmp.Or(faultWords[w.Fault], string(w.Fault)) + "]"
	}
	return line
}
