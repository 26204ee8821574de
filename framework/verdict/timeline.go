package verdict

import "time"

// Timeline turns states seen one after another into spans.
type Timeline struct {
	Chart string
	Start time.Time
	Spans []Span
	open  map[string]int // the index of each lane's last span
}

// Mark says that a lane is in a state at a time. The state before it ends there.
func (t *Timeline) Mark(at time.Time, lane, label string, symptom bool) {
	now := t.offset(at)
	if i, ok := t.open[lane]; ok {
		if t.Spans[i].To = now; t.Spans[i].Label == label {
			return
		}
	}
	if t.open == nil {
		t.open = map[string]int{}
	}
	t.open[lane] = len(t.Spans)
	t.Spans = append(t.Spans, Span{Chart: t.Chart, Lane: lane, Label: label, From: now, To: now, Symptom: symptom})
}

// Close ends a lane's state.
func (t *Timeline) Close(at time.Time, lane string) {
	if i, ok := t.open[lane]; ok {
		t.Spans[i].To = t.offset(at)
		delete(t.open, lane)
	}
}

// End closes every lane and returns the spans.
func (t *Timeline) End(at time.Time) []Span {
	for lane := range t.open {
		t.Close(at, lane)
	}
	return t.Spans
}

func (t *Timeline) offset(at time.Time) float64 { return Seconds(max(at.Sub(t.Start), 0)) }
