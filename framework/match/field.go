package match

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/third_party/forked/golang/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Field matches the value at a path of JSON names, such as spec.replicas. A name with dots goes in brackets:
// metadata.labels[example.com/team]. Whole numbers of any type are equal, and a field that is not set equals nil, 0,
// false and "". A path that the object's Go type or its CRD does not have is an error.
func Field(path string, expected any) types.GomegaMatcher {
	f := &field{path: path, expected: expected}
	for _, part := range pathPart.FindAllStringSubmatch(path, -1) {
		f.names = append(f.names, part[1]+part[2])
	}
	return f
}

var pathPart = regexp.MustCompile(`\[([^\]]+)\]|([^.\[]+)`)

type field struct {
	path     string
	names    []string
	expected any
	// value is what the last Match found.
	value any
}

func (f *field) Match(actual any) (bool, error) {
	object, isObject := actual.(client.Object)
	if f.value = nil; actual == nil {
		return false, nil
	} else if !isObject {
		return false, fmt.Errorf("match.Field takes an object, not a %T", actual)
	}
	fields, err := fieldsOf(object)
	if err := errors.Join(err, f.checkPath(object)); err != nil {
		return false, err
	}
	if f.value, _, err = unstructured.NestedFieldNoCopy(fields, f.names...); err != nil {
		return false, err
	}
	if matcher, ok := f.expected.(gomega.OmegaMatcher); ok {
		// Most matchers refuse nil, which here is only a field that is not set yet.
		if matches, err := matcher.Match(f.value); f.value != nil || err == nil {
			return matches, err
		}
		return false, nil
	}
	if f.value == nil {
		return f.expected == nil || reflect.ValueOf(f.expected).IsZero(), nil
	}
	want, wantErr := stdjson.Marshal(f.expected)
	got, gotErr := stdjson.Marshal(f.value)
	return bytes.Equal(want, got), errors.Join(wantErr, gotErr)
}

// checkPath follows the type as far as it says what its JSON holds.
func (f *field) checkPath(object client.Object) (err error) {
	if untyped, ok := object.(*unstructured.Unstructured); ok {
		return f.checkSchema(untyped)
	}
	at := reflect.TypeOf(object)
	for _, name := range f.names {
		if at.Implements(marshaler) || reflect.PointerTo(at).Implements(marshaler) {
			return nil
		}
		if at, _, _, err = json.LookupPatchMetadataForStruct(at, name); err != nil {
			return fmt.Errorf("could not find field %s in %T", f.path, object)
		}
		if at.Kind() == reflect.Map {
			return nil
		}
	}
	return nil
}

var marshaler = reflect.TypeFor[stdjson.Marshaler]()

func (f *field) read(actual any) reading {
	_, _ = f.Match(actual)
	r := reading{f.path, text(f.value), "be " + text(f.expected)}
	if actual == nil {
		r.what, r.found, r.wanted = "it", "absent", "have "+f.path
	} else if matcher, ok := f.expected.(gomega.OmegaMatcher); ok {
		all, joint := readings(matcher, f.value)
		var wanted []string
		for _, each := range all {
			wanted = append(wanted, each.wanted)
		}
		r.wanted = strings.Join(wanted, joint)
	}
	return r
}

func (f *field) FailureMessage(actual any) string {
	r := f.read(actual)
	return r.what + " is " + r.found
}

func (f *field) NegatedFailureMessage(actual any) string { return f.FailureMessage(actual) }
