package liveness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// In intervals between two questions: what an answer vouches for, and the silence that no verdict survives.
const (
	worth   = 3
	silence = 30
)

// Probe makes something show that it is alive, through an object that no judge looks at.
type Probe struct {
	Name string
	// Ask gives it something to do. The function that it returns is nil once that is done, or says what is missing.
	Ask func(context.Context) (answered func(context.Context) error, err error)
}

// Monitor asks its probes again and again. A sign is the moment when all have answered.
type Monitor struct {
	interval time.Duration
	probes   []Probe
	hurry    chan struct{}
	stop     context.CancelCauseFunc
	running  sync.WaitGroup

	mu    sync.Mutex
	signs []time.Time
	// missing is what each probe has yet to do.
	missing []error
	// since is the start of the present silence, once silence counts.
	since time.Time
	err   error
	// written is for CausesWrites.
	written string
}

// Start monitors until Stop. The context that it returns ends once no verdict can follow.
func Start(ctx context.Context, interval time.Duration, probes ...Probe) (*Monitor, context.Context) {
	m := &Monitor{
		interval: interval,
		probes:   probes,
		hurry:    make(chan struct{}, 1),
		missing:  make([]error, len(probes)),
	}
	ctx, m.stop = context.WithCancelCause(ctx)
	m.running.Go(func() {
		for ctx.Err() == nil {
			next := time.After(interval)
			m.round(context.WithValue(ctx, monitorKey{}, m))
			select {
			case <-ctx.Done():
			case <-m.hurry:
			case <-next:
			}
		}
	})
	m.running.Go(func() {
		for m.pause(ctx) {
			if err := m.Err(); err != nil {
				m.stop(err)
			}
		}
	})
	return m, ctx
}

// Stop returns once no probe is under way.
func (m *Monitor) Stop() {
	m.stop(nil)
	m.running.Wait()
}

func (m *Monitor) pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(m.interval / 20):
		return true
	}
}

func (m *Monitor) round(ctx context.Context) {
	var asking sync.WaitGroup
	for i, probe := range m.probes {
		asking.Go(func() { m.ask(ctx, i, probe) })
	}
	// A silence that has just ended still counts: after a stall, this may run before the watchdog does.
	if asking.Wait(); ctx.Err() != nil || m.Err() != nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.signs = append(m.signs, time.Now()); !m.since.IsZero() {
		m.since = time.Now()
	}
}

func (m *Monitor) ask(ctx context.Context, i int, probe Probe) {
	note := func(err error) error {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.missing[i] = err
		return err
	}
	_ = note(errors.New("a request has not returned"))
	answered, err := probe.Ask(ctx)
	for err != nil {
		if _ = note(err); !m.pause(ctx) {
			return
		}
		answered, err = probe.Ask(ctx)
	}
	for note(answered(ctx)) != nil && m.pause(ctx) {
	}
}

// unanswered names the probes that the present round waits for.
func (m *Monitor) unanswered() error {
	var texts []string
	for i, err := range m.missing {
		if err != nil {
			texts = append(texts, fmt.Sprintf("%s is not running or cannot be reached: %v", m.probes[i].Name, err))
		}
	}
	return errors.New(cmp.Or(strings.Join(texts, "; "), "this machine or the hub stalled"))
}

// Begin makes silence count from now on.
func (m *Monitor) Begin() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.since.IsZero() {
		m.since = time.Now()
	}
}

// Excuse keeps silence from counting until the function that it returns is called. It is for a wait with a limit of its
// own, such as that for a program's start.
func (m *Monitor) Excuse() (over func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.since.IsZero() {
		return func() {}
	}
	m.since = time.Time{}
	return m.Begin
}

// Err is the silence that no verdict survives, if there has been one.
func (m *Monitor) Err() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.since.IsZero() || m.err != nil {
		return m.err
	}
	// The monotonic clock stands still while a laptop sleeps.
	if silent := max(time.Since(m.since), time.Since(m.since.Round(0))); silent > silence*m.interval {
		m.err = fmt.Errorf("no sign of life for %s, so the case shows nothing: %w",
			silent.Round(time.Second), m.unanswered())
	}
	return m.err
}

// Hurry asks again as soon as the present question is answered.
func (m *Monitor) Hurry() {
	select {
	case m.hurry <- struct{}{}:
	default:
	}
}

// Await returns once there is a sign after a time.
func (m *Monitor) Await(ctx context.Context, after time.Time, timeout time.Duration) error {
	m.Hurry()
	ctx = wait.WithPace(ctx, wait.Pace{Interval: m.interval / 50})
	return wait.For(ctx, "a sign of life", timeout, func(context.Context) error {
		m.mu.Lock()
		defer m.mu.Unlock()
		if len(m.signs) > 0 && m.signs[len(m.signs)-1].After(after) {
			return nil
		}
		return m.unanswered()
	})
}

// Signs returns those so far.
func (m *Monitor) Signs() Signs {
	m.mu.Lock()
	defer m.mu.Unlock()
	return Signs{At: slices.Clone(m.signs), Worth: worth * m.interval}
}
