package gather

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

var (
	errEmpty      = errors.New("it is empty")
	errNotObjects = errors.New(
		"it is not an archive, nor the output of oc get -o yaml or -o json, nor that of aws ec2 describe-instances")
	errCutShort     = errors.New("it is cut short")
	errUnnamedEmpty = errors.New(
		"its list is empty and does not say of what; name the file after the kind, such as nodepools.yaml")
	errEmptyWhere = errors.New("its list is empty and does not say of which namespace; collect it with oc get -A, " +
		"and name the file after the kind, such as nodepools.yaml")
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
	// ambiguous is set if one of its lists has several Nodes of one name.
	ambiguous bool
	notes
	problem error
}

func (f *file) read(c catalog, decoder *decoder, data []byte) {
	text := bytes.NewBuffer(make([]byte, 0, len(data)+bytes.MinRead))
	_, err := io.Copy(text, textfile.Decode(bytes.NewReader(data)))
	if err == nil {
		err = f.parse(c, decoder, text.Bytes())
	}
	if errors.Is(err, errNotObjects) && f.place.insights {
		f.place = place{}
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
	case !bytes.Contains(text, []byte("apiVersion")) && !bytes.Contains(text, []byte("Reservations")) &&
		(!f.kindless() || !bytes.Contains(text, []byte(`"metadata"`))):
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
		case d.Kind == "" && d.Metadata.Name != "" && f.kindless():
			if err = d.setKind(c.kind(f.place.kinds[0]).GroupVersionKind); err == nil {
				err = f.add(c, d)
			}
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

// kindless reports a file that may leave its object's kind to its path, as an Insights archive's do.
func (f *file) kindless() bool {
	return f.place.laidOut && f.place.name != "" && path.Ext(uncompressedName(f.path)) == ".json" &&
		f.place.kinds[0] != otherKind.GroupKind()
}

func (f *file) add(c catalog, d document) error {
	form := d.GroupVersionKind().GroupKind()
	if !c.has(judgedAs(form)) {
		return nil
	}
	if form == newerEvents.GroupKind() {
		d.SetGroupVersionKind(evidence.Events.GroupVersionKind)
		if err := d.edit(toCoreEvent); err != nil {
			return err
		}
	}
	o, err := newObject(d)
	if err == nil {
		o.plural, f.objects = f.place.plural, append(f.objects, o)
	}
	return err
}

func (f *file) addList(c catalog, list document) error {
	first, itemKind := len(f.objects), strings.TrimSuffix(list.Kind, "List")
	for _, item := range list.items {
		// The API server's own lists give the kind once.
		if item.Kind == "" {
			if itemKind == "" || item.json[0] != '{' {
				return errors.New("an item of its list has no kind")
			}
			if err := item.setKind(list.GroupVersionKind().GroupVersion().WithKind(itemKind)); err != nil {
				return err
			}
		}
		if err := f.add(c, item); err != nil {
			return err
		}
	}
	if list.Metadata.Continue != "" {
		return errors.New("it is one page of a longer list")
	}
	f.ambiguous = f.ambiguous || repeatsANodeName(f.objects[first:])
	f.cover(list, f.objects[first:])
	return nil
}

func repeatsANodeName(objects []*object) bool {
	uids := map[string]string{}
	for _, o := range objects {
		if o.is(evidence.Nodes) {
			if uid, seen := uids[o.name]; seen && uid != o.uid {
				return true
			}
			uids[o.name] = o.uid
		}
	}
	return false
}

// itemKinds finds kinds at the depth of an object or of a list's item, and not those of the objects that they refer to.
var itemKinds = regexp.MustCompile(
	`(?m)^(?:[- ] )?kind: "?(\w+?)(?:List)?\b|^(?: {2}| {4}| {6}| {12})"kind": "(\w+?)(?:List)?"`)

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
