package gather

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// wholeLimit bounds a YAML document that is parsed in one piece, which takes some forty times its size in memory.
const wholeLimit = 16 << 20

// document is an object or a list, with just enough of it decoded to sort it.
type document struct {
	metav1.TypeMeta
	Metadata struct {
		Name, Namespace, UID, ResourceVersion, CreationTimestamp, Continue string
		OwnerReferences                                                    []struct{ UID string }
	}
	Items        []json.RawMessage
	Reservations json.RawMessage

	json  []byte
	items []document
}

// decoder parses each piece once. A must-gather has every pod twice, and a dump has a copy of itself.
type decoder struct{ parsed sync.Map }

// decode reads any number of YAML and JSON documents.
func (c *decoder) decode(text []byte) (documents []document, err error) {
	for start, part := range yamlDocuments(text) {
		var found []document
		if first := bytes.TrimSpace(part); bytes.HasPrefix(first, []byte("{")) || bytes.HasPrefix(first, []byte("[")) {
			found, err = decodeJSON(part)
		} else {
			found, err = c.decodeYAML(part)
		}
		if err != nil && start > 0 {
			return nil,
				fmt.Errorf("in the document that starts on line %d: %w", 1+bytes.Count(text[:start], []byte("\n")), err)
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, found...)
	}
	return documents, nil
}

func decodeJSON(text []byte) (documents []document, err error) {
	for values := json.NewDecoder(bytes.NewReader(text)); ; {
		var value json.RawMessage
		if err := values.Decode(&value); errors.Is(err, io.EOF) {
			return documents, nil
		} else if errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, errCutShort
		} else if err != nil {
			return nil, err
		}
		var compact bytes.Buffer
		if err := json.Compact(&compact, value); err != nil {
			return nil, err
		}
		d, err := newDocument(bytes.Clone(compact.Bytes()))
		if err != nil {
			return nil, err
		}
		documents = append(documents, d)
	}
}

// decodeYAML takes what oc prints in small pieces. Anything else, damage included, is for the library to judge as a
// whole.
func (c *decoder) decodeYAML(text []byte) ([]document, error) {
	d, err := c.decodeInPieces(text)
	if err != nil && len(text) <= wholeLimit {
		d, err = fromYAML(text)
	}
	return []document{d}, err
}

func (c *decoder) decodeInPieces(text []byte) (document, error) {
	rest, items := splitItems(text)
	d, err := c.piece(rest)
	pieces := make([]document, len(items))
	// Last first: another parser is going through the same pods' own files from the first, and the two share the work.
	for i := len(items) - 1; i >= 0 && err == nil; i-- {
		pieces[i], err = c.piece(outdent(items[i]))
	}
	d.items = append(d.items, pieces...)
	return d, err
}

func (c *decoder) piece(text []byte) (document, error) {
	key := sha256.Sum256(text)
	if d, seen := c.parsed.Load(key); seen {
		return d.(document), nil
	}
	d, err := fromYAML(text)
	if err == nil {
		d.items = slices.Clip(d.items)
		c.parsed.Store(key, d)
	}
	return d, err
}

func fromYAML(text []byte) (document, error) {
	if len(text) > wholeLimit {
		return document{},
			fmt.Errorf("YAML of over %d MiB must be a list as oc prints it; save it with -o json", wholeLimit>>20)
	}
	if data, outline, read := printedToJSON(text); read {
		return outlinedDocument(data, outline)
	}
	data, err := yaml.YAMLToJSONStrict(text)
	if err != nil {
		return document{}, errors.New(strings.Join(strings.Fields(err.Error()), " "))
	}
	return newDocument(data)
}

func newDocument(data []byte) (document, error) {
	// jq .items prints a list without its wrapping.
	if data[0] == '[' {
		data = fmt.Appendf(nil, `{"apiVersion":"v1","kind":"List","items":%s}`, data)
	}
	return outlinedDocument(data, data)
}

// outlinedDocument decodes only the outline, which must have all of the data that a document has fields for.
func outlinedDocument(data, outline []byte) (document, error) {
	d, err := header(data, outline)
	for i := 0; i < len(d.Items) && err == nil; i++ {
		var item document
		item, err = header(d.Items[i], d.Items[i])
		d.items = append(d.items, item)
	}
	d.Items = nil
	return d, err
}

func header(data, outline []byte) (document, error) {
	d := document{json: data}
	if data[0] != '{' {
		return d, nil
	}
	err := json.Unmarshal(outline, &d)
	if err == nil && d.Items == nil &&
		(bytes.Contains(data, []byte(`"managedFields"`)) || bytes.Contains(data, []byte(evidence.LastApplied))) {
		err = d.edit(evidence.Tidy)
	}
	return d, err
}

func (d *document) edit(change func(*unstructured.Unstructured)) (err error) {
	var object unstructured.Unstructured
	if err := kjson.Unmarshal(d.json, &object.Object); err != nil {
		return err
	}
	change(&object)
	d.json, err = json.Marshal(object.Object)
	return err
}

// setKind is for an object whose list or path says what it is.
func (d *document) setKind(kind schema.GroupVersionKind) error {
	d.SetGroupVersionKind(kind)
	return d.edit(func(object *unstructured.Unstructured) { object.SetGroupVersionKind(kind) })
}
