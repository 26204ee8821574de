package bare

import (
	"context"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Request selects the one of the component's requests that meets a fault.
type Request = verdict.Request

// Fail is r.Component.Fail from before the component's start, as the other faults here are of theirs.
func Fail(request Request) Option { return early(verdict.Fail, request) }

// LoseAnswer carries a request out, and gives the component an error.
func LoseAnswer(request Request) Option { return early(verdict.LoseAnswer, request) }

// Conflict annotates the object just before a write.
func Conflict(request Request) Option { return early(verdict.Conflict, request) }

// LagAfter holds back the watches of a write's kind for a second.
func LagAfter(request Request) Option { return early(verdict.LagAfter, request) }

// KillAfter kills the component once a write is stored, and starts it again.
func KillAfter(request Request) Option { return early(verdict.KillAfter, request) }

func early(kind verdict.FaultKind, request Request) Option {
	return func(h *Hub) error { h.early = append(h.early, verdict.Fault{Kind: kind, Request: request}); return nil }
}

func (h *Hub) setEarlyFaults(ctx context.Context) error {
	for _, fault := range h.early {
		if _, err := h.faults.SetFault(ctx, fault); err != nil {
			return err
		}
	}
	return h.faults.BeforeWrite(ctx)
}

func (h *Hub) beforeWrite(ctx context.Context) error {
	if err := h.faults.BeforeWrite(ctx); err != nil {
		return err
	}
	return h.past.mark(ctx)
}
