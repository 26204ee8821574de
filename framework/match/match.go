// Package match has Gomega matchers for Kubernetes objects, typed or unstructured.
package match

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/onsi/gomega"
	"github.com/onsi/gomega/gcustom"
	"github.com/onsi/gomega/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Exist matches an object that is there and is not being deleted.
func Exist() types.GomegaMatcher {
	return gomega.WithTransform(func(object client.Object) string {
		switch {
		case object == nil:
			return "gone"
		case object.GetDeletionTimestamp() != nil:
			return "being deleted"
		}
		return "there"
	}, described{gomega.Equal("there"), "it is"})
}

// Field matches the value at a path of JSON names, such as spec.replicas. A name with dots goes in brackets:
// metadata.labels[example.com/team]. What is not there is nil, and whole numbers of any type are equal.
func Field(path string, expected any) types.GomegaMatcher {
	return gomega.WithTransform(func(object client.Object) (any, error) {
		fields, err := fieldsOf(object)
		var names []string
		for _, part := range pathPart.FindAllStringSubmatch(path, -1) {
			names = append(names, part[1]+part[2])
		}
		value, _, pathErr := unstructured.NestedFieldNoCopy(fields, names...)
		return value, errors.Join(err, pathErr)
	}, described{matcherFor(expected), path + " is"})
}

var pathPart = regexp.MustCompile(`\[([^\]]+)\]|([^.\[]+)`)

// Condition matches the status of one in status.conditions and, if given, its reason.
func Condition(kind, status string, reason ...string) types.GomegaMatcher {
	return gomega.WithTransform(func(object client.Object) (string, error) {
		fields, err := fieldsOf(object)
		conditions, _, _ := unstructured.NestedSlice(fields, "status", "conditions")
		for _, item := range conditions {
			if c, ok := item.(map[string]any); ok && c["type"] == kind {
				reason, _ := c["reason"].(string)
				message, _ := c["message"].(string)
				return strings.TrimSpace(fmt.Sprintf("%v (%s) %s", c["status"], reason, message)), nil
			}
		}
		return "not set", err
	}, described{
		gomega.HavePrefix(status + " (" + strings.Join(reason, "") + strings.Repeat(")", len(reason))), kind + " is",
	})
}

func fieldsOf(object client.Object) (map[string]any, error) {
	if object == nil {
		return nil, nil
	}
	return runtime.DefaultUnstructuredConverter.ToUnstructured(object)
}

func matcherFor(expected any) types.GomegaMatcher {
	switch expected := expected.(type) {
	case nil:
		return gomega.BeNil()
	case types.GomegaMatcher:
		return expected
	}
	return gcustom.MakeMatcher(func(actual any) (bool, error) {
		want, wantErr := json.Marshal(expected)
		got, gotErr := json.Marshal(actual)
		return bytes.Equal(want, got), errors.Join(wantErr, gotErr)
	})
}

// described fails with the value alone, which is what a result shows beside what was expected.
type described struct {
	types.GomegaMatcher
	subject string
}

func (d described) FailureMessage(actual any) string {
	if actual == nil {
		return d.subject + " not set"
	}
	return fmt.Sprint(d.subject, " ", actual)
}

func (d described) NegatedFailureMessage(actual any) string { return d.FailureMessage(actual) }
