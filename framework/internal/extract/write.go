package extract

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ocp-repro/ocp-repro/framework/internal/fixture"
)

const heading = "# Taken from a cluster. Credentials are masked, but its names and addresses remain: " +
	"read this before you share it.\n"

// write fails unless a run would read every object back as it is.
func write(objects []*object) ([]byte, error) {
	all := []byte(heading)
	for _, o := range objects {
		var text bytes.Buffer
		encoder := yaml.NewEncoder(&text)
		encoder.SetIndent(2)
		if err := encoder.Encode(nodeOf(o.content.Object)); err != nil {
			return nil, fmt.Errorf("%s: %w", describe(o.Object), err)
		}
		// A fixture is a template, and an alert's text or a customer's may look like one.
		template := bytes.ReplaceAll(text.Bytes(), []byte("{{"), []byte("{{`{{`}}"))
		read, err := fixture.Render(describe(o.Object), template, struct{}{})
		if err != nil {
			return nil, fmt.Errorf("a fixture cannot hold %w", err)
		} else if len(read) != 1 || !bytes.Equal(asJSON(read[0]), asJSON(&o.content)) {
			return nil, fmt.Errorf("a fixture cannot hold %s without changing it", describe(o.Object))
		}
		all = slices.Concat(all, []byte("---\n"), template)
	}
	return all, nil
}

func asJSON(object *unstructured.Unstructured) []byte {
	text, _ := object.MarshalJSON() // It was decoded from JSON.
	return text
}

var (
	// word is the same text to every version of YAML, unless it is a keyword.
	word    = regexp.MustCompile(`^[A-Za-z/][ -~]*$`)
	keyword = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`)
	// lines survive as a block.
	lines = regexp.MustCompile(`^[!-~][ -~]*\n[ -~\n]*$`)
)

func nodeOf(value any) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode}
	switch value := value.(type) {
	case map[string]any:
		node.Kind = yaml.MappingNode
		for _, key := range slices.SortedFunc(maps.Keys(value), headFirst) {
			node.Content = append(node.Content, nodeOf(key), nodeOf(value[key]))
		}
	case []any:
		node.Kind = yaml.SequenceNode
		for _, item := range value {
			node.Content = append(node.Content, nodeOf(item))
		}
	case string:
		if node.Tag, node.Value = "!!str", value; lines.MatchString(value) && !strings.HasSuffix(value, "\n\n") {
			node.Style = yaml.LiteralStyle
		} else if !word.MatchString(value) || keyword.MatchString(value) {
			node.Style = yaml.DoubleQuotedStyle
		}
	case nil:
		node.Value = "null"
	default:
		node.Value = fmt.Sprint(value)
	}
	return node
}

// headFirst starts an object with what it is.
func headFirst(a, b string) int {
	head := []string{"metadata", "kind", "apiVersion"}
	if order := slices.Index(head, b) - slices.Index(head, a); order != 0 {
		return order
	}
	return strings.Compare(a, b)
}
