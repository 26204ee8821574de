// Package privateconnect reproduces a panic of Hive's privatelink controller.
package privateconnect

import (
	"context"
	"embed"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/hive"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, hive.Controllers("privatelink"),
	bare.Server("AWS_ENDPOINT_URL", deny),
	bare.File("PRIVATELINK_CONTROLLER_CONFIG_FILE", `{"gcp": {"credentialsSecretRef": {"name": "clouds"}}}`),
	bare.File("AWS_PRIVATELINK_CONTROLLER_CONFIG_FILE", `{"credentialsSecretRef": {"name": "clouds"}}`))

func deny(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, "<ErrorResponse><Error><Code>AccessDenied</Code></Error></ErrorResponse>", http.StatusForbidden)
}

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster, unpreserved := hub.Object("ClusterDeployment", "demo"), hub.Object("ClusterDeployment", "unpreserved")
	Eventually(cluster.Get).Should(match.Condition("PrivateLinkReady", "Unknown"))
	r.Control("Hive tries to remove the hosted zone of a cluster that is not preserved", unpreserved.Get,
		match.Condition("PrivateLinkFailed", "True", "CleanupForDeprovisionFailed"),
		func() { Expect(unpreserved.Delete(ctx)).To(Succeed()) })

	return r.KeepsRunning(ctx, func() {
		By("deleting the ClusterDeployment, and preserving its cluster")
		Expect(cluster.Delete(ctx)).To(Succeed())
		r.Once(ctx, "Hive has let it go", cluster.Get, BeNil())
	}, ContainSubstring("nil pointer dereference"), ContainSubstring("(*AWSHubActuator).CleanupRequired"))
}
