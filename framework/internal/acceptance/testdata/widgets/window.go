package main

import (
	"context"
	"testing/fstest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// lateSymptom goes wrong after the usual short window has ended, and well within the one that its record states.
func lateSymptom(ctx context.Context, r *spec.Run, _ *bare.Hub) verdict.Finding {
	began := time.Now()
	watched := func(context.Context) (time.Duration, error) { return time.Since(began), nil }
	return r.Stays(ctx, "it is still early", watched, BeNumerically("<", 5*time.Second))
}

func init() {
	// A workaround is expected to hold, so only its own window keeps the judge watching.
	const record = `{name: own-window, title: t, topology: bare, component: widget-operator, reported: "4.21",
  decides: workaround, cases: [{name: workaround, window: 20s}]}`
	const widget = `{apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}`
	spec.Describe([]byte(record), bare.With(fstest.MapFS{"widget.yaml": {Data: []byte(widget)}}),
		spec.Cases[*bare.Hub]{"workaround": patching(`{spec: {size: 9}}`, lateSymptom)})
}
