package match

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"

	"github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/third_party/forked/golang/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Field matches the value at a path of JSON names, such as spec.replicas. A name with dots goes in brackets:
// metadata.labels[example.com/team]. Whole numbers of any type are equal, and a field that is not set equals nil, 0,
// false and "". A path that the object's Go type does not have is an error.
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
	at := reflect.TypeOf(object)
	for _, name := range f.names {
		_, isUnstructured := object.(*unstructured.Unstructured)
		if isUnstructured || at.Implements(marshaler) || reflect.PointerTo(at).Implements(marshaler) {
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

func (f *field) FailureMessage(actual any) string {
	if actual == nil {
		return "it does not exist"
	}
	return described{subject: f.path + " is"}.FailureMessage(f.value)
}

func (f *field) NegatedFailureMessage(actual any) string { return f.FailureMessage(actual) }
