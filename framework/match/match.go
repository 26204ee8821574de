// Package match has Gomega matchers for Kubernetes objects, typed or unstructured.
package match

import (
	"fmt"
	"strings"

	"github.com/onsi/gomega/types"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Exist matches an object that is there and is not being deleted.
func Exist() types.GomegaMatcher {
	return state{"it", "be there", func(object client.Object) (string, bool, error) {
		switch {
		case object == nil:
			return "absent", false, nil
		case object.GetDeletionTimestamp() != nil:
			return "being deleted", false, nil
		}
		return "there", true, nil
	}}
}

// Condition matches the status of one in status.conditions and, if given, its reason.
func Condition(kind, status string, reason ...string) types.GomegaMatcher {
	wanted := strings.TrimSuffix(fmt.Sprintf("be %s (%s)", status, strings.Join(reason, "")), " ()")
	return state{kind, wanted, func(object client.Object) (string, bool, error) {
		c, err := ConditionOf(object, kind)
		if c.Type == "" {
			return "not set", false, err
		}
		matches := string(c.Status) == status && (reason == nil || c.Reason == strings.Join(reason, ""))
		why := strings.Trim(fmt.Sprintf("%s: %.120s", c.Reason, c.Message), ": ")
		return strings.TrimSuffix(fmt.Sprintf("%s (%s)", c.Status, why), " ()"), matches, nil
	}}
}

// Observed matches an object whose condition is about its present generation, whatever its status.
func Observed(kind string) types.GomegaMatcher {
	return state{kind, "be current", func(object client.Object) (string, bool, error) {
		c, err := ConditionOf(object, kind)
		switch {
		case c.Type == "":
			return "not set", false, err
		case c.ObservedGeneration != object.GetGeneration():
			return fmt.Sprintf("about generation %d of %d", c.ObservedGeneration, object.GetGeneration()), false, nil
		}
		return "current", true, nil
	}}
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

// state matches one aspect of an object, which may be nil.
type state struct {
	what, wanted string
	of           func(client.Object) (found string, matches bool, err error)
}

func (s state) Match(actual any) (bool, error) {
	object, isObject := actual.(client.Object)
	if actual != nil && !isObject {
		return false, fmt.Errorf("this matcher takes an object, not a %T", actual)
	}
	_, matches, err := s.of(object)
	return matches, err
}

func (s state) read(actual any) reading {
	object, _ := actual.(client.Object)
	found, _, _ := s.of(object)
	return reading{s.what, found, s.wanted}
}

func (s state) FailureMessage(actual any) string { return s.what + " is " + s.read(actual).found }

func (s state) NegatedFailureMessage(actual any) string { return s.FailureMessage(actual) }
