package evidence

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// StateAt replays a history, and returns the objects that existed at a time as they were then.
func StateAt[T any, P interface {
	*T
	metav1.Object
}](changes []Change[T], at time.Time) (objects []T) {
	for _, change := range changes {
		if change.At.After(at) {
			break
		}
		changed := P(&change.Object)
		i := slices.IndexFunc(objects, func(o T) bool {
			return P(&o).GetNamespace() == changed.GetNamespace() && P(&o).GetName() == changed.GetName()
		})
		switch {
		case i >= 0 && change.Deleted:
			objects = slices.Delete(objects, i, i+1)
		case i >= 0:
			objects[i] = change.Object
		case !change.Deleted:
			objects = append(objects, change.Object)
		}
	}
	return objects
}
