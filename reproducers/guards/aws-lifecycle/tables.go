package awslifecycle

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// describe gives the times, tables and charts that go with any verdict.
func (l Lifecycle) describe() verdict.Finding {
	var f verdict.Finding
	table := func(title string, rows [][]string, columns ...string) {
		if len(rows) > 0 {
			f.Tables = append(f.Tables, verdict.Table{Title: title, Columns: columns, Rows: rows})
		}
	}
	timing := func(name string, from, to time.Time) {
		if !to.IsZero() {
			f.Timings = append(f.Timings, verdict.Timing{Name: name, Seconds: verdict.Seconds(to.Sub(from))})
		}
	}
	up, down := clock(l.Startup.Began()), clock(l.Teardown.Began)
	startup, teardown := l.Startup.Gates, slices.Clone(l.Teardown.Gates)
	slices.SortStableFunc(teardown, func(a, b Gate) int { return strings.Compare(a.Stage, b.Stage) })
	operators := slices.SortedFunc(slices.Values(l.Startup.Operators),
		func(a, b Gate) int { return strings.Compare(a.Name, b.Name) })

	timing("start-up", l.Startup.Began(), startup.Find(startupComplete).At)
	timing("destroy command", l.Teardown.Began, l.Teardown.Returned)
	timing("teardown", l.Teardown.Began, teardown.Find(teardownComplete).At)
	table("Start-up, since the HostedCluster's creation (~ is a poll's time)", up.gateRows(startup), "stage", "gate",
		"passed")
	table("Control-plane components", up.componentRows(l.Startup.Components), "component", "available", "rolled out",
		"creation to available")
	table("Guest operators", up.operatorRows(operators), "operator", "converged")
	table("Teardown, since just before destroy (~ is a poll's time)", down.gateRows(teardown), "step", "gate", "passed")
	table("AWS resources", resourceRows(l.Teardown.Leaks), "kind", "gone", "leaked", "unknown")
	table("Waits", slices.Concat(l.Startup.explainWaits(), l.Teardown.explainWaits()), "wait", "explanation")
	f.Timeline = slices.Concat(up.spans("start-up", startup), down.spans("teardown", teardown))
	return f
}

// clock is the zero from which gates are timed.
type clock time.Time

func (c clock) elapsed(gate Gate) time.Duration { return max(gate.At.Sub(time.Time(c)), 0) }

func (c clock) show(gate Gate) string {
	switch {
	case gate.Passed() && gate.Approximate:
		return "~" + c.elapsed(gate).Round(100*time.Millisecond).String()
	case gate.Passed():
		return c.elapsed(gate).Round(time.Second).String()
	case gate.Unknown:
		return "unknown"
	}
	return "never"
}

func (c clock) gateRows(gates Gates) (rows [][]string) {
	for _, gate := range gates {
		rows = append(rows, []string{gate.Stage, gate.Name, c.show(gate)})
	}
	return rows
}

func (c clock) operatorRows(operators Gates) (rows [][]string) {
	for _, operator := range operators {
		rows = append(rows, []string{operator.Name, c.show(operator)})
	}
	return rows
}

func (c clock) componentRows(gates Gates) (rows [][]string) {
	for _, created := range gates {
		if name := created.Stage; created.Name == name+componentCreated {
			available := gates.Find(name + componentAvailable)
			rows = append(rows, []string{name, c.show(available), c.show(gates.Find(name +
				componentRolledOut)), clock(created.At).show(available)})
		}
	}
	slices.SortFunc(rows, func(a, b []string) int { return cmp.Compare(a[0], b[0]) })
	return rows
}

func resourceRows(report aws.LeakReport) (rows [][]string) {
	var kinds []aws.Kind
	counts := map[aws.Kind]map[aws.Presence]int{}
	for _, status := range report.Statuses {
		if counts[status.Kind] == nil {
			kinds, counts[status.Kind] = append(kinds, status.Kind), map[aws.Presence]int{}
		}
		counts[status.Kind][status.Presence]++
	}
	for _, kind := range kinds {
		count := counts[kind]
		rows = append(rows, []string{string(kind), strconv.Itoa(count[aws.Gone]), strconv.Itoa(
			count[aws.Leaked]), strconv.Itoa(count[aws.Unknown])})
	}
	return rows
}

// spans gives a moment for each gate that passed, and a bar for as long as any other was seen not to.
func (c clock) spans(chart string, gates Gates) (spans []verdict.Span) {
	for _, gate := range gates {
		span := verdict.Span{Chart: chart, Lane: gate.Name, Label: c.show(gate), Approximate: gate.Approximate}
		if gate.Passed() {
			span.From, span.To = verdict.Seconds(c.elapsed(gate)), verdict.Seconds(c.elapsed(gate))
		} else if !time.Time(c).IsZero() {
			span.To, span.Symptom = verdict.Seconds(c.elapsed(Gate{At: gate.lastUnmet})), true
		}
		spans = append(spans, span)
	}
	return spans
}
