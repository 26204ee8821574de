// Package tlsprofile reproduces an operator that restarts for a TLS profile that is none of its business.
package tlsprofile

import (
	"context"
	"embed"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, bare.BesideComponent)

var tlsVersion = regexp.MustCompile(`VersionTLS\d+`)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	server := hub.Object("APIServer", "cluster")
	loggedVersions := func(ctx context.Context) ([]string, error) {
		log, err := r.Component.Log(ctx)
		return tlsVersion.FindAllString(log, -1), err
	}
	verbs := func(ctx context.Context) (used []string, _ error) {
		requests, err := r.Component.Requests(ctx)
		for _, request := range requests {
			if request.Resource == "apiservers" {
				used = append(used, request.Verb)
			}
		}
		return used, err
	}
	r.Control("it still watches the APIServer", verbs, ContainElement("watch"))
	r.Control("it starts with the profile if it is asked to", loggedVersions, ContainElement("VersionTLS13"), func() {
		// A running operator would rightly exit. At a version that the FeatureGate lacks, it waits and watches nothing.
		Expect(r.Component.Restart(ctx, spec.Settings{Env: []string{"RELEASE_VERSION=0.0.0"}})).To(Succeed())
		Expect(server.Patch(ctx, `{spec: {tlsAdherence: StrictAllComponents}}`)).To(Succeed())
		Expect(server.Get(ctx)).To(match.Field("spec.tlsAdherence", "StrictAllComponents"))
		Expect(r.Component.Restart(ctx, spec.Settings{})).To(Succeed())
	})

	return r.KeepsRunning(ctx, func() {
		By("giving the cluster the Modern TLS profile, and a pool a new maximum")
		Expect(server.Patch(ctx, `{spec: {tlsSecurityProfile: {type: Modern, modern: {}}}}`)).To(Succeed())
		Expect(hub.Object("MachineAutoscaler", "workers").Patch(ctx, `{spec: {maxReplicas: 3}}`)).To(Succeed())

		r.Once(ctx, "the operator has passed on the maximum", hub.Object("MachineSet", "workers").Get,
			match.Field("metadata.annotations["+apis.MaxSizeAnnotation+"]", "3"))
	}, ContainSubstring("TLS profile changed"))
}
