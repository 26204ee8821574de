// Package match has Gomega matchers for Kubernetes objects, typed or unstructured.
package match

import (
	"fmt"
	"strings"

	"github.com/onsi/gomega"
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
