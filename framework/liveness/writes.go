package liveness

import "context"

type monitorKey struct{}

// CausesWrites is for a probe that has no object of its own. It names the one that the component writes in answer.
func CausesWrites(ctx context.Context, object string) {
	if m, monitored := ctx.Value(monitorKey{}).(*Monitor); monitored {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.written = object
	}
}

// CausedWrites is the object that a probe has named to CausesWrites, or empty.
func (m *Monitor) CausedWrites() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.written
}
