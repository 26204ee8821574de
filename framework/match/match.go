// Package match has Gomega matchers for Kubernetes objects, typed or unstructured.
package match

import (
	"fmt"
	"strings"

	"github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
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
		c, err := ConditionOf(object, kind)
		if c.Type == "" {
			return "not set", err
		}
		return strings.TrimSpace(fmt.Sprintf("%s (%s) %s", c.Status, c.Reason, c.Message)), nil
	}, described{
		gomega.HavePrefix(status + " (" + strings.Join(reason, "") + strings.Repeat(")", len(reason))), kind + " is",
	})
}

// Observed matches an object whose condition is about its present generation, whatever its status.
func Observed(kind string) types.GomegaMatcher {
	return gomega.WithTransform(func(object client.Object) (string, error) {
		c, err := ConditionOf(object, kind)
		switch {
		case c.Type == "":
			return "not set", err
		case c.ObservedGeneration != object.GetGeneration():
			return fmt.Sprintf("about generation %d of %d", c.ObservedGeneration, object.GetGeneration()), nil
		}
		return "current", nil
	}, described{gomega.Equal("current"), kind + " is"})
}

// ConditionOf returns one of status.conditions, or the zero value.
func ConditionOf(object client.Object, kind string) (metav1.Condition, error) {
	var read struct {
		Status struct {
			Conditions []metav1.Condition `json:"conditions"`
		} `json:"status"`
	}
	fields, err := fieldsOf(object)
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &read)
	}
	return ptr.Deref(meta.FindStatusCondition(read.Status.Conditions, kind), metav1.Condition{}), err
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
