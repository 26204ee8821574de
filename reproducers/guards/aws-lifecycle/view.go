package awslifecycle

import (
	"errors"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// object is what gates read of any kind: every API spells its conditions alike. Details are the kind's own.
type object[Details any] struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Replicas *int32 `json:"replicas"`
	} `json:"spec"`
	Status struct {
		Conditions []metav1.Condition `json:"conditions"`
		Details    Details            `json:"-"`
	} `json:"status"`
}

type (
	noDetails      struct{}
	versionHistory struct {
		Desired configv1.Release         `json:"desired"`
		History []configv1.UpdateHistory `json:"history"`
	}
	clusterDetails struct {
		Version    versionHistory `json:"version"`
		Kubeconfig *struct{}      `json:"kubeconfig"`
		Platform   struct {
			AWS struct {
				DefaultWorkerSecurityGroupID string `json:"defaultWorkerSecurityGroupID"`
			} `json:"aws"`
		} `json:"platform"`
	}
	controlPlaneDetails struct {
		// Only newer control-plane operators write this.
		ControlPlaneVersion versionHistory `json:"controlPlaneVersion"`
	}
	versionDetails struct {
		Version string `json:"version"`
	}
	deploymentDetails struct {
		ObservedGeneration int64 `json:"observedGeneration"`
		Replicas           int32 `json:"replicas"`
		UpdatedReplicas    int32 `json:"updatedReplicas"`
	}
)

// objects is the answer to one query.
type objects[Details any] struct {
	kind  evidence.Kind
	items []object[Details]
	err   error
}

// list reads one kind. The snapshot holds one cluster's objects only.
func list[Details any](snapshot *evidence.Snapshot, kind evidence.Kind) objects[Details] {
	items, err := evidence.List[object[Details]](snapshot, kind)
	// A type parameter cannot be embedded, so the rest of the status is read on its own.
	details, detailsErr := evidence.List[struct {
		Status Details `json:"status"`
	}](snapshot, kind)
	if err := errors.Join(err, detailsErr); err != nil {
		return objects[Details]{kind: kind, err: err}
	}
	for i := range items {
		items[i].Status.Details = details[i].Status
	}
	return objects[Details]{kind: kind, items: items}
}

// each is passed when every object is. It never passes on an empty list.
func (o objects[Details]) each(read func(object[Details]) reading) reading {
	switch {
	case o.err != nil:
		return reading{unmet: o.err}
	case len(o.items) == 0:
		return unmet("there is no %s", o.kind.Kind)
	}
	parts := make([]reading, len(o.items))
	for i, item := range o.items {
		parts[i] = read(item)
	}
	return all(parts...)
}

func (o objects[Details]) named(name string) objects[Details] {
	o.kind.Kind += " " + name
	o.items = slices.DeleteFunc(slices.Clone(o.items), func(item object[Details]) bool { return item.Name != name })
	return o
}

func (o objects[Details]) created() reading {
	return o.each(func(item object[Details]) reading { return since(item.CreationTimestamp.Time) })
}

// first is passed when the oldest object was created.
func (o objects[Details]) first() reading {
	if len(o.items) > 0 {
		o.items = []object[Details]{
			slices.MinFunc(o.items,
				func(a, b object[Details]) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) }),
		}
	}
	return o.created()
}

func (o objects[Details]) are(conditionTypes ...string) reading {
	return o.each(func(item object[Details]) reading { return item.is(conditionTypes...) })
}

// oneIs is passed when the condition first held for any object.
func (o objects[Details]) oneIs(conditionType string) reading {
	first := o.are(conditionType)
	for _, item := range o.items {
		if r := item.is(conditionType); r.unmet == nil && (first.unmet != nil || r.at.Before(first.at)) {
			first = r
		}
	}
	return first
}

// gone needs a query that succeeded and found nothing. A deletion timestamp is not absence.
func (o objects[Details]) gone() reading {
	if o.err != nil {
		return reading{unmet: o.err}
	}
	parts := []reading{{polled: true}}
	for _, item := range o.items {
		if len(item.Finalizers) > 0 {
			parts = append(parts, unmet("%s %s is held by %v", item.Kind, item.Name, item.Finalizers))
		} else {
			parts = append(parts, unmet("%s %s is still there", item.Kind, item.Name))
		}
	}
	return all(parts...)
}

func (o object[Details]) condition(conditionType string) metav1.Condition {
	if found := meta.FindStatusCondition(o.Status.Conditions, conditionType); found != nil {
		return *found
	}
	return metav1.Condition{}
}

func (o object[Details]) has(conditionType string, want metav1.ConditionStatus) reading {
	switch c := o.condition(conditionType); {
	case c.Type == "":
		return unmet("%s %s has no %s condition", o.Kind, o.Name, conditionType)
	case c.Status != want:
		return unmet("%s %s has %s", o.Kind, o.Name, kube.DescribeCondition(c.Type, c.Status, c.Reason, c.Message))
	default:
		return since(c.LastTransitionTime.Time)
	}
}

func (o object[Details]) is(conditionTypes ...string) reading {
	parts := make([]reading, len(conditionTypes))
	for i, conditionType := range conditionTypes {
		parts[i] = o.has(conditionType, metav1.ConditionTrue)
	}
	return all(parts...)
}

// isNot also accepts a condition that was never set.
func (o object[Details]) isNot(conditionType string) reading {
	if o.condition(conditionType).Type == "" {
		return reading{}
	}
	return o.has(conditionType, metav1.ConditionFalse)
}

// current requires a condition to speak of the object's present spec.
func (o object[Details]) current(conditionType string) reading {
	observed := o.condition(conditionType).ObservedGeneration
	return holds(observed >= o.Generation, "%s %s is at generation %d, and its %s condition at %d", o.Kind, o.Name,
		o.Generation, conditionType, observed)
}

func (v versionHistory) completed(what string) reading {
	switch {
	case len(v.History) == 0:
		return unmet("%s has no version history", what)
	case v.History[0].State != configv1.CompletedUpdate:
		return unmet("%s is %s", what, v.History[0].State)
	case v.History[0].CompletionTime == nil:
		return reading{polled: true}
	}
	return since(v.History[0].CompletionTime.Time)
}
