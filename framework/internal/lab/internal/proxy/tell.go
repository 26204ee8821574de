package proxy

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/redact"
)

const (
	// valueRunes is how much is shown of a value, and lineRunes of a refusal or a line of the log.
	valueRunes = 300
	lineRunes  = 600
	// contextRunes is what a long value keeps before its first difference.
	contextRunes = 40
)

var secrets = schema.GroupResource{Resource: "secrets"}

// Tell returns the story so far. No value of a Secret is in it, wherever the component has copied that.
func (r *Recorder) Tell(ctx context.Context) (told labinfo.Story) {
	r.mu.Lock()
	servers := slices.Clone(r.servers)
	r.mu.Unlock()
	for _, s := range servers {
		if list := s.get(ctx, "/api/v1/secrets"); list != nil {
			_ = list.EachListItem(func(secret runtime.Object) error {
				learn(secret.(*unstructured.Unstructured).Object["data"])
				return nil
			})
		}
	}
	s := &r.story
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.writes {
		for _, c := range w.changes {
			if w.resource == secrets && verdict.IsBelow(c.field, "data") {
				learn(map[string]any{c.field: c.from})
				learn(map[string]any{c.field: c.to})
			}
		}
	}
	seen := map[key]bool{}
	for _, w := range s.writes {
		masked := w.masked()
		told.Writes = append(told.Writes, labinfo.Write{At: w.at, Write: masked})
		if object := s.objects[w.key]; !seen[w.key] {
			if seen[w.key] = true; object.Unstructured != nil {
				told.Objects = append(told.Objects, maskedObject(object.Unstructured, w.resource == secrets))
			}
			if object.untold > 0 {
				told.LeftOut = append(told.LeftOut, fmt.Sprintf("%d more writes to %s %s are left out.",
					object.untold, masked.Kind, path.Join(w.namespace, w.name)))
			}
		}
	}
	if s.untold > 0 {
		told.LeftOut = append(told.LeftOut, fmt.Sprintf("The last %d writes are left out.", s.untold))
	}
	return told
}

// learn has a Secret's data masked. A short value counts only if its key names a credential: it could be any word.
func learn(data any) {
	values, _ := data.(map[string]any)
	for name, value := range values {
		var content []byte
		if encoded, _ := json.Marshal(value); json.Unmarshal(encoded, &content) != nil || len(content) == 0 {
			continue
		}
		if len(content) >= 10 {
			name = "token"
		}
		redact.Learn(strings.TrimSuffix(name, "]"), content)
	}
}

// routine finds the fields with which controller-runtime and logrus fill a line before it comes to the error.
var routine = regexp.MustCompile(
	`(?:, ?"(?:ts|controllerGroup|controllerKind|namespace|name|reconcileID|stacktrace)": ?|` +
		` (?:func|file|reconcileID)=)"(?:[^"\\]|\\.)*(?:"|$)`,
)

func (w *write) masked() verdict.Write {
	told := verdict.Write{
		Verb:        w.verb,
		Subresource: w.subresource,
		Code:        w.code,
		Refusal:     shorten(redact.Text(w.refusal), 0, lineRunes),
		Object: verdict.Object{
			Kind:      w.server.kinds.of(w.resource),
			Namespace: w.namespace,
			Name:      w.name,
			Spoke:     w.spoke,
		},
		Fault:       w.fault,
		MoreChanges: max(len(w.changes)-mostChanges, 0),
	}
	if w.resource == (schema.GroupResource{Resource: "namespaces"}) {
		told.Namespace = ""
	}
	for _, c := range w.changes[:len(w.changes)-told.MoreChanges] {
		told.Changes = append(told.Changes, c.masked(w.resource == secrets))
	}
	for _, line := range slices.Concat(w.before, w.after) {
		told.Log = append(told.Log, shorten(redact.Text(routine.ReplaceAllString(line, "")), 0, lineRunes))
	}
	return told
}

// hides reports a field of a Secret that has its values. An annotation may have a copy of them, or a hash.
func hides(field string) bool {
	return verdict.IsBelow(field, "data") || verdict.IsBelow(field, "metadata.annotations")
}

// lastNames finds a field's own name, and that of the item that it is in, such as a container's variable.
var lastNames = regexp.MustCompile(`(?:\[([^\]]*)\]\.)?([^.\[\]]*)\]?$`)

func (c change) masked(secret bool) verdict.Change {
	names := lastNames.FindStringSubmatch(c.field)
	text := func(value any) string {
		if value == nil {
			return ""
		} else if secret && hides(c.field) {
			return verdict.Hidden
		}
		item := map[string]any{"name": names[1]}
		item[names[2]] = runtime.DeepCopyJSONValue(value)
		redact.Fields(item)
		var encoded bytes.Buffer
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(item[names[2]]) // It came from JSON.
		return strings.TrimSpace(encoded.String())
	}
	from, to := []rune(text(c.from)), []rune(text(c.to))
	same := 0
	for same < min(len(from), len(to)) && from[same] == to[same] {
		same++
	}
	if same = max(same-contextRunes, 0); max(len(from), len(to)) <= valueRunes {
		same = 0
	}
	return verdict.Change{
		Field: c.field, From: shorten(string(from), same, valueRunes), To: shorten(string(to), same, valueRunes),
	}
}

func shorten(text string, skip, most int) string {
	runes := []rune(text)[skip:]
	if text = string(runes); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	if skip > 0 {
		return "…" + text
	}
	return text
}

func maskedObject(object *unstructured.Unstructured, secret bool) json.RawMessage {
	object = object.DeepCopy()
	if object.SetManagedFields(nil); secret {
		metadata, _ := object.Object["metadata"].(map[string]any)
		for _, hidden := range []any{object.Object["data"], metadata["annotations"]} {
			values, _ := hidden.(map[string]any)
			for name := range values {
				values[name] = verdict.Hidden
			}
		}
	}
	redact.Fields(object.Object)
	text, _ := json.Marshal(object.Object) // It came from JSON.
	return text
}
