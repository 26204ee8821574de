package labinfo

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/socket"
)

// Places says how far a reader has come in each of the lab's files of requests.
type Places map[string]int64

// Reading asks for the requests that a job has not had.
type Reading struct {
	Query
	Places Places
}

// Read is the answer.
type Read struct {
	Requests []Request
	Places   Places
}

// Requests are a real component's, oldest first.
func (c *Client) Requests(ctx context.Context, query Query) ([]Request, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if query != c.query {
		c.query, c.requests, c.places = query, nil, Places{}
	}
	read, err := socket.Call[Read](ctx, c.conn, "Requests", Reading{query, c.places})
	c.requests = append(c.requests, read.Requests...)
	maps.Copy(c.places, read.Places)
	slices.SortStableFunc(c.requests, func(a, b Request) int { return a.At.Compare(b.At) })
	return slices.Clone(c.requests), err
}

// Story is what a real component has written, with the values of Secrets masked.
type Story struct {
	Writes []Write
	// Objects are JSON, each as the component last wrote it.
	Objects []json.RawMessage
	LeftOut []string
}

// Write is one of a Story.
type Write struct {
	At time.Time
	verdict.Write
}

// Story returns that of a case.
func (c *Client) Story(ctx context.Context, query Query) (Story, error) {
	return socket.Call[Story](ctx, c.conn, "Story", query)
}

// Fault is one that has been set.
type Fault struct {
	verdict.Fault
	// EndedAt is when it was released, or its lag ran out, or the program that it killed was ready again.
	FiredAt, EndedAt time.Time
}

// Lasts reports a fault that has fired, and will end by itself.
func (f Fault) Lasts() bool {
	return f.Fired && f.EndedAt.IsZero() && (f.Kind == verdict.KillAfter || f.Kind == verdict.LagAfter)
}

// ActedAt is when the component's request went its way, or zero. What a watch is sent is no act of the component's.
func (f Fault) ActedAt() time.Time {
	switch {
	case !f.Fired || f.Kind == verdict.Lag:
		return time.Time{}
	case f.Kind == verdict.Hold && !f.EndedAt.IsZero():
		return f.EndedAt
	}
	return f.FiredAt
}

// SetFault returns the number of the fault among those of the case on a bare hub.
func (c *Client) SetFault(ctx context.Context, fault verdict.Fault) (int, error) {
	return socket.Call[int](ctx, c.conn, "SetFault", fault)
}

// Release ends a Hold or a Lag.
func (c *Client) Release(ctx context.Context, number int) error {
	_, err := socket.Call[socket.None](ctx, c.conn, "Release", number)
	return err
}

// Faults are those of the case, by their numbers.
func (c *Client) Faults(ctx context.Context) ([]Fault, error) {
	return socket.Call[[]Fault](ctx, c.conn, "Faults", socket.None{})
}
