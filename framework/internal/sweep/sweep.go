// Package sweep undoes what a ledger lists.
package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/awscluster"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// Run undoes the pending entries, newest first, and waits for each. It carries on past a failure, except that
// what was created earlier in the same namespace stays: a cluster that is still going needs its credentials.
// What remains is in the ledger; the error is only for a ledger or hub that cannot be opened.
func Run(ctx context.Context, cfg config.Sweep, book ledger.Ledger) error {
	entries, err := book.Pending()
	if err != nil || len(entries) == 0 {
		return err
	}
	hub, err := kube.Connect(cfg.Kubeconfig, book)
	if err != nil {
		return err
	}
	return undoAll(ctx, cfg, hub, book, entries)
}

func undoAll(
	ctx context.Context, cfg config.Sweep, hub *kube.Cluster, book ledger.Ledger, entries []ledger.Entry,
) error {
	s := sweeper{
		began:       time.Now(),
		hub:         hub,
		config:      cfg,
		stuck:       map[place]ledger.Ref{},
		undestroyed: map[string]ledger.Ref{},
	}
	// What lies in a disposable guest is settled after that guest's owner.
	slices.Reverse(entries)
	slices.SortStableFunc(entries, func(a, b ledger.Entry) int { return cmp.Compare(turn(a), turn(b)) })
	var errs []error
	for _, entry := range entries {
		problem := s.undo(ctx, entry)
		if problem != nil {
			wait.Logf(ctx, "could not undo %s: %v", entry.Object, problem)
			s.left = append(s.left, entry)
			if _, known := s.stuck[placeOf(entry)]; !known && entry.Action != ledger.Patch && !entry.IsMirror() {
				s.stuck[placeOf(entry)] = entry.Object
			}
		} else if entry.IsMirror() {
			// Without it, a further cleanup only says that it does not know the run.
			_ = hub.LeaveReceipt(ctx, entry)
		}
		errs = append(errs, book.Settle(entry, problem))
	}
	return errors.Join(errs...)
}

func turn(e ledger.Entry) int {
	switch {
	case e.IsMirror():
		return 2
	case e.Guest.Disposable:
		return 1
	}
	return 0
}

type sweeper struct {
	began  time.Time
	hub    *kube.Cluster
	config config.Sweep
	stuck  map[place]ledger.Ref
	left   []ledger.Entry
	// undestroyed holds the AWS clusters that are still on the hub, by scope.
	undestroyed map[string]ledger.Ref
}

// place is a namespace of one cluster.
type place struct {
	guest     ledger.Guest
	namespace string
}

func placeOf(e ledger.Entry) place {
	if e.Object.Kind == "Namespace" {
		return place{e.Guest, e.Object.Name}
	}
	return place{e.Guest, e.Object.Namespace}
}

func (s *sweeper) undo(ctx context.Context, entry ledger.Entry) error {
	if entry.Hub != s.hub.Address() {
		return fmt.Errorf("it is on the hub %s, not on %s", entry.Hub, s.hub.Address())
	}
	if entry.IsMirror() && slices.ContainsFunc(s.left, func(e ledger.Entry) bool { return e.Scope == entry.Scope }) {
		return errors.New("it lists the rest for the next cleanup")
	}
	if entry.Guest.Disposable {
		if slices.ContainsFunc(s.left, func(e ledger.Entry) bool { return e.Object == entry.Guest.Owner }) {
			return errors.New("it goes with its cluster")
		}
		return nil
	}
	at := placeOf(entry)
	if blocker, stuck := s.stuck[at]; stuck && at.namespace != "" && entry.Action != ledger.Patch {
		return fmt.Errorf("kept until %s is gone", blocker)
	}
	if cluster, held := s.undestroyed[entry.Scope]; held && entry.Object.Kind == "MachineSet" {
		return fmt.Errorf("kept until %s is gone, whose control plane runs on it", cluster)
	}
	switch entry.Action {
	case ledger.AWSCluster:
		err := awscluster.Undo(ctx, s.config, s.hub, entry)
		if _, there := get(ctx, s.hub, entry.Object); err != nil && !apierrors.IsNotFound(there) {
			s.undestroyed[entry.Scope] = entry.Object
		}
		return err
	case ledger.Create:
		return s.until(ctx, "the removal of "+entry.Object.String(), entry, ifThere(remove))
	case ledger.Patch:
		return s.until(ctx, "the restoration of "+entry.Object.String(), entry, ifThere(restore))
	case ledger.Workers:
		return s.until(ctx, "the removal of the workers of "+entry.Object.Name, entry, awaitWorkers)
	}
	return fmt.Errorf("this release cannot undo the action %q", entry.Action)
}
