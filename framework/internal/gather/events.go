package gather

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// A cluster stores each Event once, and serves it in two API groups. The judges get the core group's form.

var newerEvents = evidence.NewKind("events.k8s.io", "v1", "Event", "events")

// coreEventFields has the core group's name of each field that the other renames.
var coreEventFields = map[string]string{
	"note":                     "message",
	"regarding":                "involvedObject",
	"reportingController":      "reportingComponent",
	"deprecatedSource":         "source",
	"deprecatedCount":          "count",
	"deprecatedFirstTimestamp": "firstTimestamp",
	"deprecatedLastTimestamp":  "lastTimestamp",
}

func toCoreEvent(event *unstructured.Unstructured) {
	event.SetGroupVersionKind(evidence.Events.GroupVersionKind)
	for name, coreName := range coreEventFields {
		if value, has := event.Object[name]; has {
			event.Object[coreName] = value
			delete(event.Object, name)
		}
	}
}

// forms are the kinds that a kind's objects are served as.
func forms(kind evidence.Kind) []evidence.Kind {
	if kind == evidence.Events {
		return []evidence.Kind{kind, newerEvents}
	}
	return []evidence.Kind{kind}
}

// judgedAs is the kind that the judges know a form by.
func judgedAs(form schema.GroupKind) schema.GroupKind {
	if form == newerEvents.GroupKind() {
		return evidence.Events.GroupKind()
	}
	return form
}
