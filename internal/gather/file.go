package gather

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

var (
	errEmpty        = errors.New("it is empty")
	errNotObjects   = errors.New("it is not an archive, nor the output of oc get -o yaml or -o json, nor that of aws ec2 describe-instances")
	errCutShort     = errors.New("it is cut short")
	errUnnamedEmpty = errors.New("its list is empty and does not say of what; name the file after the kind, such as nodepools.yaml")
)

// scope is one kind in one namespace or, with none, in all.
type scope struct {
	kind      schema.GroupKind
	namespace string
}

// file is what one file held. One with a problem holds nothing, and its place has the kinds that are damaged.
type file struct {
	path  string
	named bool
	place place

	objects []*object
	// listed is where the file has every object there is, though that may be none.
	listed    []scope
	instances []aws.Instance
	notes
	problem error
}

func (f *file) read(c catalog, decoder *decoder, data []byte) {
	text := bytes.NewBuffer(make([]byte, 0, len(data)+bytes.MinRead))
	_, err := io.Copy(text, textfile.Decode(bytes.NewReader(data)))
	if err == nil {
		err = f.parse(c, decoder, text.Bytes())
	}
	// Folders hold all sorts of YAML and JSON. It is worth a word only if it was meant as evidence.
	if err != nil && (!errors.Is(err, errNotObjects) || f.named || f.place.kinds != nil) {
		f.fail(c, text.Bytes(), err)
	}
}

func (f *file) parse(c catalog, decoder *decoder, text []byte) error {
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return errEmpty
	case f.isNote():
		return noteReaders[path.Base(f.path)](&f.notes, c, string(text))
	case !bytes.Contains(text, []byte("apiVersion")) && !bytes.Contains(text, []byte("Reservations")):
		return errNotObjects
	}
	documents, err := decoder.decode(text)
	if err != nil {
		return err
	}
	recognised := false
	for _, d := range documents {
		switch {
		case d.Reservations != nil:
			found, err := aws.ParseInstances(d.json)
			if err != nil {
				return err
			}
			f.instances = append(f.instances, found...)
		case d.Kind == "" && d.APIVersion != "":
			// Keys are printed in order, so a list's kind comes after its items.
			return errCutShort
		case d.Kind == "":
			continue
		case strings.HasSuffix(d.Kind, "List"):
			err = f.addList(c, d)
		case f.place.laidOut && !bytes.HasSuffix(text, []byte("\n")) && path.Ext(f.path) == ".yaml":
			// What is left of one object still parses, but oc never stops in the middle of a line.
			return errCutShort
		default:
			err = f.add(c, d)
		}
		if recognised = true; err != nil {
			return err
		}
	}
	if !recognised {
		return errNotObjects
	}
	return nil
}

func (f *file) add(c catalog, d document) error {
	if !c.has(d.GroupVersionKind().GroupKind()) {
		return nil
	}
	o, err := newObject(d)
	if err == nil {
		f.objects = append(f.objects, o)
	}
	return err
}

func (f *file) addList(c catalog, list document) error {
	first, itemKind := len(f.objects), strings.TrimSuffix(list.Kind, "List")
	for _, item := range list.items {
		// The API server's own lists give the kind once.
		if item.Kind == "" {
			item.APIVersion, item.Kind = list.APIVersion, itemKind
		}
		if item.Kind == "" {
			return errors.New("an item of its list has no kind")
		}
		if err := f.add(c, item); err != nil {
			return err
		}
	}
	typed := schema.GroupKind{Group: list.GroupVersionKind().Group, Kind: itemKind}
	switch {
	case list.Metadata.Continue != "":
		return errors.New("it is one page of a longer list")
	case f.place.laidOut && f.place.name == "" && f.place.kinds != nil:
		f.listed = append(f.listed, scope{f.place.kinds[0], f.place.namespace})
	case len(list.items) > 0:
		f.listed = append(f.listed, acrossNamespaces(f.objects[first:])...)
	case itemKind != "":
		f.listed = append(f.listed, scope{kind: typed})
	case len(f.place.kinds) == 1:
		f.listed = append(f.listed, scope{kind: f.place.kinds[0]})
	case len(f.objects) == 0 && f.named:
		f.problem = errUnnamedEmpty
	}
	return nil
}

// acrossNamespaces gives the kinds that only oc get -A could have listed.
func acrossNamespaces(objects []*object) (scopes []scope) {
	seenIn := map[schema.GroupKind]string{}
	for _, o := range objects {
		if other, seen := seenIn[o.kind]; seen && other != o.namespace && !slices.Contains(scopes, scope{kind: o.kind}) {
			scopes = append(scopes, scope{kind: o.kind})
		}
		seenIn[o.kind] = o.namespace
	}
	return scopes
}

// itemKinds finds kinds at the depth of an object or of a list's item, and not those of the objects that they refer to.
var itemKinds = regexp.MustCompile(`(?m)^(?:[- ] )?kind: "?(\w+?)(?:List)?\b|^(?: {2}| {4}| {6}| {12})"kind": "(\w+?)(?:List)?"`)

// fail also works out what depended on the file, from what is left of it when its path does not say.
func (f *file) fail(c catalog, text []byte, cause error) {
	f.objects, f.listed, f.instances, f.problem = nil, nil, nil, cause
	if syntax, ok := errors.AsType[*json.SyntaxError](cause); ok {
		f.problem = fmt.Errorf("it is not valid JSON: %w", syntax)
	}
	if f.place.laidOut {
		return
	}
	mentioned := map[string]bool{}
	for _, match := range itemKinds.FindAllSubmatch(text, -1) {
		mentioned[string(match[1])+string(match[2])] = true
	}
	f.place.kinds = append(f.place.kinds, c.where(func(k evidence.Kind) bool { return mentioned[k.Kind] })...)
}
