package textfile

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// mostErrors is how many mistakes in a file are named.
const mostErrors = 5

// FirstErrors joins the first few errors, and says if there are more.
func FirstErrors(errs []error) error {
	if len(errs) > mostErrors {
		errs = append(errs[:mostErrors:mostErrors], errors.New("more errors follow"))
	}
	return errors.Join(errs...)
}

// DecodeYAML decodes each document that is not empty, and refuses keys that T's yaml tags do not name.
func DecodeYAML[T any](text []byte) (documents []T, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, ExplainYAML(text, err)
		}
		if node.Content[0].Tag == "!!null" {
			continue
		}
		shape := shapeCheck{seen: map[use]bool{}}
		if shape.check(node.Content[0], reflect.TypeFor[T]()); shape.errs != nil {
			return nil, ExplainYAML(text, FirstErrors(shape.errs))
		}
		var document T
		if err := node.Decode(&document); err != nil {
			if mistakes, ok := errors.AsType[*yaml.TypeError](err); ok {
				mistakes.Errors = mistakes.Errors[:min(len(mistakes.Errors), mostErrors)]
			}
			return nil, ExplainYAML(text, err)
		}
		documents = append(documents, document)
	}
}

// shapeCheck does the work of the decoder's KnownFields, which compares every pair of keys and reports them all.
type shapeCheck struct {
	errs []error
	// seen keeps aliases from multiplying the work.
	seen map[use]bool
}

type use struct {
	node *yaml.Node
	as   reflect.Type
}

func (s *shapeCheck) fail(at *yaml.Node, format string, args ...any) {
	if len(s.errs) <= mostErrors {
		s.errs = append(s.errs, fmt.Errorf("line %d: %s", at.Line, fmt.Sprintf(format, args...)))
	}
}

func (s *shapeCheck) check(node *yaml.Node, t reflect.Type) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.Tag == "!!null" || s.seen[use{node, t}] {
		return
	}
	s.seen[use{node, t}] = true
	kind := t.Kind()
	if reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		kind = reflect.String
	}
	switch {
	case kind == reflect.Pointer:
		s.check(node, t.Elem())
	case kind == reflect.Slice && node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			s.check(item, t.Elem())
		}
	case kind == reflect.Slice:
		s.fail(node, "expected a list")
	case (kind == reflect.Struct || kind == reflect.Map) && node.Kind == yaml.MappingNode:
		s.keys(node, t)
	case kind == reflect.Struct || kind == reflect.Map:
		s.fail(node, "expected lines of the form 'key: value'")
	case node.Kind != yaml.ScalarNode:
		s.fail(node, "expected a plain value")
	}
}

func (s *shapeCheck) keys(node *yaml.Node, t reflect.Type) {
	given := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		switch field := fieldType(t, key.Value); {
		case len(s.errs) > mostErrors:
			return
		case given[key.Value]:
			s.fail(key, "%.60q is given twice", key.Value)
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			s.check(value, reflect.SliceOf(t))
		case key.Tag == "!!merge":
			s.check(value, t)
		case field == nil:
			s.fail(key, "unknown key %.60q", key.Value)
		default:
			s.check(value, field)
		}
		given[key.Value] = true
	}
}

func fieldType(t reflect.Type, key string) reflect.Type {
	if t.Kind() == reflect.Map {
		return t.Elem()
	}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name == key && name != "" && name != "-" {
			return field.Type
		}
	}
	return nil
}
