// Package storageclass reproduces a default storage class that a user cannot change.
package storageclass

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/configoperator"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, configoperator.KubeVirt)

const mark = "storageclass.kubernetes.io/is-default-class"

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	class := hub.Spoke.Object("StorageClass", "kubevirt-csi-infra-default")
	isDefault := func(value string) OmegaMatcher { return match.Field("metadata.annotations["+mark+"]", value) }
	configoperator.MoveToKubeVirt(ctx, r, hub, "resources")
	Eventually(class.Get).Should(match.Exist())
	r.Control("a class that is made afresh is the default", class.Get, isDefault("true"), func() {
		Expect(class.Delete(ctx)).To(Succeed())
		configoperator.AwaitPass(ctx, hub)
	})

	By("marking the class as not the default")
	Expect(class.Patch(ctx, `{metadata: {annotations: {`+mark+`: "false"}}}`)).To(Succeed())

	configoperator.OncePassed(ctx, r, hub)
	return r.Stays(ctx, "it stays so", class.Get, isDefault("false"))
}
