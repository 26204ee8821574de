package sweep

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

// lookTimeout keeps a hub that does not answer from costing a teardown's patience for each entry.
const lookTimeout = time.Minute

// Cleanup finishes what a run that has ended left undone.
type Cleanup struct {
	config config.Config
	book   ledger.Ledger
	hub    *kube.Cluster
	// scratch holds the ledger while it is rebuilt from the hub.
	scratch string
}

// OpenCleanup finds the ledger in the configuration's artifacts, or prepares to take it from the hub by the run's id.
// Its errors are bad input.
func OpenCleanup(cfg config.Config) (_ *Cleanup, err error) {
	c := &Cleanup{config: cfg, book: ledger.Ledger{Dir: cfg.Artifacts, Run: cfg.RunID}}
	if cfg.Artifacts == "" && cfg.RunID == "" {
		return nil, errors.New("name the run: its folder with --artifacts, or its id with --run-id; or pass --expired")
	}
	path := filepath.Join(cfg.Artifacts, ledger.FileName)
	_, err = os.Stat(path)
	lost := cfg.Artifacts == "" || errors.Is(err, fs.ErrNotExist)
	if lost && cfg.RunID == "" {
		return nil, fmt.Errorf("%s does not exist; without it, name the run with --run-id", path)
	}
	if !lost {
		pending, err := c.book.Pending()
		if err != nil {
			return nil, fmt.Errorf("%w; without the ledger, name the run with --run-id alone", err)
		}
		if len(pending) == 0 && cfg.RunID == "" {
			return c, nil
		}
	}
	if c.hub, err = kube.Connect(cfg.Kubeconfig, c.book); err != nil {
		return nil, err
	}
	if lost {
		c.scratch, err = os.MkdirTemp("", "repro-cleanup-")
		c.book.Dir = c.scratch
	}
	return c, err
}

// Close removes a rebuilt ledger. The hub keeps its own for as long as anything remains.
func (c *Cleanup) Close() { _ = os.RemoveAll(c.scratch) }

// Run undoes what it can, unless this is a dry run, and returns what remains. The error says why it could not look or
// go on.
func (c *Cleanup) Run(ctx context.Context) (remaining []string, err error) {
	if c.hub == nil {
		return nil, nil
	}
	mirrored, labelled, err := c.look(ctx)
	if err == nil && len(mirrored)+len(labelled) == 0 {
		err = c.checkKnown(ctx)
	}
	if err == nil && !c.config.DryRun {
		err = c.checkEnded(ctx)
	}
	if _, refused := errors.AsType[Refusal](err); refused {
		return nil, err
	}
	if err == nil && !c.config.DryRun {
		if err = c.book.Import(mirrored); err == nil {
			err = Run(ctx, c.config.Sweep(), c.book)
		}
	}
	pending, ledgerErr := c.book.Pending()
	if c.config.DryRun && len(pending) == 0 {
		pending = mirrored
	}
	for _, entry := range slices.Backward(pending) {
		remaining = append(remaining, entry.String())
	}
	for _, namespace := range labelled {
		listed := func(e ledger.Entry) bool { return e.Object == namespace }
		if _, err := get(ctx, c.hub, namespace); !apierrors.IsNotFound(err) && !slices.ContainsFunc(pending, listed) {
			remaining = append(remaining,
				namespace.String()+": it has the run's label, but no ledger says how to take it apart")
		}
	}
	return remaining, errors.Join(err, ledgerErr)
}

// look asks the hub what it has of the run. Without an id, it only proves that the hub answers.
func (c *Cleanup) look(ctx context.Context) (mirrored []ledger.Entry, labelled []ledger.Ref, err error) {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	var namespaces corev1.NamespaceList
	if err := c.hub.List(ctx, &namespaces, client.MatchingLabels{ledger.RunLabel: c.book.Run}); err != nil {
		return nil, nil, fmt.Errorf("reaching the hub: %w", err)
	}
	if c.book.Run == "" {
		return nil, nil, nil
	}
	for _, namespace := range namespaces.Items {
		labelled = append(labelled, kube.RefTo(&namespace))
	}
	mirrored, err = c.hub.Mirrored(ctx, c.book.Run)
	return mirrored, labelled, err
}
