package gather

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// identity is what only one object of a cluster has at a time.
type identity struct {
	scope
	name string
}

type object struct {
	identity
	uid, resourceVersion, created string
	owners                        []string
	json                          []byte
	// plural is empty if its path does not say.
	plural string
}

func newObject(d document) (*object, error) {
	m := d.Metadata
	if m.Name == "" {
		return nil, fmt.Errorf("a %s in it has no name", d.Kind)
	}
	o := &object{identity: identity{scope{d.GroupVersionKind().GroupKind(), m.Namespace}, m.Name},
		uid: m.UID, resourceVersion: m.ResourceVersion, created: m.CreationTimestamp, json: d.json}
	for _, owner := range m.OwnerReferences {
		o.owners = append(o.owners, owner.UID)
	}
	return o, nil
}

// supersedes picks the later of two copies, whichever was read first.
func (o *object) supersedes(other *object) bool {
	return other == nil || cmp.Or(
		cmp.Compare(o.created, other.created), cmp.Compare(len(o.resourceVersion), len(other.resourceVersion)),
		cmp.Compare(o.resourceVersion, other.resourceVersion), bytes.Compare(o.json, other.json),
	) > 0
}

func (o *object) is(kind interface{ GroupKind() schema.GroupKind }) bool {
	return o.kind == kind.GroupKind()
}

// pastTimes leaves out deadlines, such as a deletionTimestamp.
var pastTimes = regexp.MustCompile(`^(?:creationTimestamp|eventTime|startedAt|finishedAt|` +
	`last(?:Timestamp|Updated|(?:Transition|Heartbeat|Update|Observed)Time))":"([^"]+)"`)

// latest is the last moment that the object shows to have passed.
func (o *object) latest() (latest time.Time) {
	for rest, found := o.json, true; found; _, rest, found = bytes.Cut(rest, []byte(`"`)) {
		if len(rest) == 0 || !bytes.ContainsAny(rest[:1], "cesfl") {
			continue
		}
		if match := pastTimes.FindSubmatch(rest[:min(len(rest), 80)]); match != nil {
			if at, err := time.Parse(time.RFC3339, string(match[1])); err == nil && at.After(latest) {
				latest = at
			}
		}
	}
	return latest.UTC()
}
