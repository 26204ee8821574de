// Package ledger writes down what a run is about to create or change. Only that is ever deleted or restored.
package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ocp-repro/ocp-repro/internal/jsonfile"
	"github.com/ocp-repro/ocp-repro/internal/redact"
)

// FileName is the name of the ledger in a run's folder.
const FileName = "ledger.json"

// RunLabel carries the run's id on what it created, and PatchAnnotation on what it changed.
const (
	RunLabel        = "ocp-repro.io/run"
	PatchAnnotation = "ocp-repro.io/patched-by"
)

// PoolLabel tells the nodes of a pool that was added to a reused cluster from those that it had.
const PoolLabel = "ocp-repro.io/pool"

const schemaVersion = 1

// Action is what the run did.
type Action string

// The actions.
const (
	Create Action = "create"
	Patch  Action = "patch"
	// AWSCluster is a HostedCluster, with all that the hypershift CLI makes for it in AWS.
	AWSCluster Action = "aws-cluster"
	// Workers are the Machines of a pool that was added to somebody else's cluster. The Machine API removes them after
	// the pool has gone. The object's name is the value of PoolLabel on their Nodes.
	Workers Action = "workers"
)

// Ref names an object.
type Ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

func (r Ref) String() string { return r.Kind + " " + path.Join(r.Namespace, r.Name) }

// Guest is a cluster that is reached through the hub.
type Guest struct {
	Owner Ref `json:"owner"`
	// KubeconfigSecret lies in the owner's namespace.
	KubeconfigSecret string `json:"kubeconfigSecret"`
	// Disposable marks a cluster that this run made, whose contents go with it.
	Disposable bool `json:"disposable,omitempty"`
}

// Infrastructure finds a cluster in AWS, even if its HostedCluster was never made.
type Infrastructure struct {
	InfraID    string `json:"infraID"`
	Region     string `json:"region"`
	BaseDomain string `json:"baseDomain"`
	Account    string `json:"account,omitempty"`
	// Addresses are the Elastic IPs that the CLI allocated. One that it did not live to tag cannot be searched for.
	Addresses []string `json:"addresses,omitempty"`
	// Recorded is the inventory from before teardown. Some of it cannot be found again afterwards.
	Recorded json.RawMessage `json:"recorded,omitempty"`
}

// CheckAccount refuses any account but the one on record. In another, all of the infrastructure would look gone.
func (i Infrastructure) CheckAccount(account string) error {
	if i.Account != "" && i.Account != account {
		return fmt.Errorf("%s is in another AWS account than these credentials", i.InfraID)
	}
	return nil
}

// Entry is one change to undo.
type Entry struct {
	ID  int    `json:"id"`
	Run string `json:"run"`
	// Scope groups the entries of one bug, release and repeat.
	Scope string `json:"scope"`
	// Hub is the API server's URL, so that a sweep aimed at another hub cannot take absence for removal.
	Hub    string `json:"hub"`
	Action Action `json:"action"`
	Guest  Guest  `json:"guest,omitzero"`
	Object Ref    `json:"object"`
	// UID is the object that was changed or, once that has happened, created. Restore is the merge patch that undoes
	// a change.
	UID     types.UID       `json:"uid,omitempty"`
	Restore json.RawMessage `json:"restore,omitempty"`
	AWS     Infrastructure  `json:"aws,omitzero"`
	Done    bool            `json:"done"`
	// Problem is why the last sweep could not undo the entry.
	Problem string `json:"problem,omitempty"`
}

func (e Entry) String() string {
	text := e.Object.String()
	if e.Action == Patch {
		text = "the change to " + text
	}
	if e.Action == Workers {
		text = "the Machines of the pool " + e.Object.Name
	}
	if e.Action == AWSCluster {
		text += " with the AWS infrastructure " + e.AWS.InfraID
	}
	if e.Guest != (Guest{}) {
		text += " in the cluster of " + e.Guest.Owner.String()
	}
	if e.Problem != "" {
		text += ": " + e.Problem
	}
	return text
}

type document struct {
	SchemaVersion int     `json:"schemaVersion"`
	Entries       []Entry `json:"entries"`
}

func (d document) check(path string) error {
	if d.SchemaVersion > schemaVersion {
		return fmt.Errorf("%s has schemaVersion %d; this release reads %d", path, d.SchemaVersion, schemaVersion)
	}
	return nil
}

// Ledger is one run's part of a ledger.json. An empty Run or Scope selects all.
type Ledger struct {
	Dir, Run, Scope string
	// Mirror, if set, is given each entry once it is on disk.
	Mirror func(Entry) error
}

func (l Ledger) path() string { return filepath.Join(l.Dir, FileName) }

func (l Ledger) selects(e Entry) bool {
	return !e.Done && (l.Run == "" || e.Run == l.Run) && (l.Scope == "" || e.Scope == l.Scope)
}

func (l Ledger) update(change func(*document)) error {
	return jsonfile.Update(l.path(), func(d *document) error {
		if err := d.check(l.path()); err != nil {
			return err
		}
		d.SchemaVersion, d.Entries = schemaVersion, append([]Entry{}, d.Entries...)
		change(d)
		return nil
	})
}

// Open makes sure that the ledger exists and can be written.
func (l Ledger) Open() error { return l.update(func(*document) {}) }

// Add puts an entry on disk. A creation that is already there keeps its place.
func (l Ledger) Add(e Entry) error {
	e.Run, e.Scope = l.Run, l.Scope
	if text := string(e.Restore); redact.Text(text) != text {
		return fmt.Errorf("undoing the change to %s would take a credential, and the ledger is published", e.Object)
	}
	e.ID = 0
	err := l.update(func(d *document) {
		if e.Action == Patch || l.find(d, e) == nil {
			e.ID = len(d.Entries) + 1
			d.Entries = append(d.Entries, e)
		}
	})
	if err != nil || e.ID == 0 {
		return err
	}
	return l.mirror(e)
}

func (l Ledger) find(d *document, like Entry) *Entry {
	for i, e := range d.Entries {
		if l.selects(e) && e.Action == like.Action && e.Object == like.Object && e.Guest == like.Guest {
			return &d.Entries[i]
		}
	}
	return nil
}

// Confirm adds its UID to a creation that has happened, so that the object stays the run's whatever becomes of its
// label.
func (l Ledger) Confirm(created Entry) error {
	var saved Entry
	err := l.update(func(d *document) {
		if e := l.find(d, created); e != nil {
			e.UID = created.UID
			saved = *e
		}
	})
	if err != nil || saved.ID == 0 {
		return err
	}
	return l.mirror(saved)
}

// Knows reports whether the run has any entry, undone or not.
func (l Ledger) Knows() bool {
	d, _ := jsonfile.Read[document](l.path())
	return slices.ContainsFunc(d.Entries, func(e Entry) bool { return e.Run == l.Run })
}

// Pending returns what is still to undo, oldest first.
func (l Ledger) Pending() ([]Entry, error) {
	d, err := jsonfile.Read[document](l.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err := errors.Join(err, d.check(l.path())); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(d.Entries, func(e Entry) bool { return !l.selects(e) }), nil
}

// Amend saves what has been learnt of an entry's infrastructure.
func (l Ledger) Amend(entry Entry) error {
	err := l.update(func(d *document) {
		if i := slices.IndexFunc(d.Entries, entry.is); i >= 0 {
			d.Entries[i].AWS = entry.AWS
		}
	})
	if err != nil {
		return err
	}
	return l.mirror(entry)
}

// Settle records how undoing an entry went.
func (l Ledger) Settle(entry Entry, problem error) error {
	return l.settle(entry.is, problem)
}

// Forget closes every entry, for a lab that has ended and taken its contents with it.
func (l Ledger) Forget() error { return l.settle(l.selects, nil) }

func (l Ledger) settle(match func(Entry) bool, problem error) error {
	return l.update(func(d *document) {
		for i, e := range d.Entries {
			if match(e) {
				if e.Done, e.Problem = problem == nil, ""; problem != nil {
					e.Problem = redact.Text(problem.Error())
				}
				d.Entries[i] = e
			}
		}
	})
}
