package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

// mostErrors is how many mistakes in a file are named.
const mostErrors = 5

// fileReader walks YAML nodes rather than decoding them, so that 4.20 stays 4.20 and errors have a line.
type fileReader struct {
	path     string
	settings []Setting
	values   map[string]value
	errs     []error
}

func readFile(path string) (map[string]value, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("reading the configuration: %w", err)
	}
	r := fileReader{path: path, settings: Settings(), values: map[string]value{}}
	for documents := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) || r.gaveUp() {
			return r.values, errors.Join(r.errs...)
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", path, textfile.ExplainYAML(text, err))
		}
		r.section("", document.Content[0])
	}
}

func (r *fileReader) fail(at *yaml.Node, format string, args ...any) {
	if len(r.errs) < mostErrors {
		r.errs = append(r.errs, fmt.Errorf("%s:%d: %s", r.path, at.Line, fmt.Sprintf(format, args...)))
	} else if !r.gaveUp() {
		r.errs = append(r.errs, fmt.Errorf("%s:%d: more errors follow", r.path, at.Line))
	}
}

func (r *fileReader) gaveUp() bool { return len(r.errs) > mostErrors }

func (r *fileReader) section(prefix string, node *yaml.Node) {
	if node.Tag == "!!null" {
		return
	}
	if node.Kind != yaml.MappingNode {
		r.fail(node, "expected lines of the form 'key: value'")
		return
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if r.gaveUp() {
			return
		}
		key, content := prefix+pair[0].Value, followAlias(pair[1])
		if i := slices.IndexFunc(r.settings, func(s Setting) bool { return s.Key == key }); i >= 0 {
			r.setting(r.settings[i], pair[0], content)
		} else if slices.ContainsFunc(r.settings, func(s Setting) bool { return strings.HasPrefix(s.Key, key+".") }) {
			r.section(key+".", content)
		} else {
			r.fail(pair[0], "unknown key %q%s", key, r.suggest(key))
		}
	}
}

func (r *fileReader) setting(s Setting, name, node *yaml.Node) {
	if node.Tag == "!!null" {
		return
	}
	if _, twice := r.values[s.Key]; twice {
		r.fail(name, "%s is given twice", s.Key)
		return
	}
	var texts []string
	switch kind := s.kind.Kind(); {
	case node.Kind == yaml.ScalarNode:
		texts = []string{node.Value}
	case slices.ContainsFunc(node.Content, func(n *yaml.Node) bool { return followAlias(n).Kind != yaml.ScalarNode }):
		r.fail(name, "%s takes %s, not nested values", s.Key, s.Arg)
	case node.Kind == yaml.SequenceNode && (kind == reflect.Slice || kind == reflect.Map):
		for _, item := range node.Content {
			texts = append(texts, followAlias(item).Value)
		}
	case node.Kind == yaml.MappingNode && (kind == reflect.Map || s.kind == reflect.TypeFor[Commands]()):
		for pair := range slices.Chunk(node.Content, 2) {
			texts = append(texts, pair[0].Value+"="+followAlias(pair[1]).Value)
		}
	default:
		r.fail(name, "%s takes a plain value", s.Key)
	}
	if texts != nil {
		r.values[s.Key] = value{
			texts:  texts,
			named:  node.Kind == yaml.MappingNode,
			origin: fmt.Sprintf("%s:%d: %s", r.path, name.Line, s.Key),
			dir:    filepath.Dir(r.path),
		}
	}
}

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// suggest names the setting that differs from key only in case, punctuation or section.
func (r *fileReader) suggest(key string) string {
	plain := func(key string) string {
		return strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(key[strings.LastIndex(key, ".")+1:]))
	}
	for _, s := range r.settings {
		if plain(s.Key) == plain(key) {
			return fmt.Sprintf("; did you mean %q?", s.Key)
		}
	}
	return ""
}
