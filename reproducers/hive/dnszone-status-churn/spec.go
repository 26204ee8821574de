// Package dnszonechurn reproduces a DNSZone whose status is rewritten at every retry.
package dnszonechurn

import (
	"context"
	"embed"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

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

var _ = bare.Describe(files, report, hive.Controllers("dnszone"), bare.Server("AWS_ENDPOINT_URL", deny))

var denials atomic.Int64

// deny answers as AWS does for an assumed role, whose session is new each time.
func deny(w http.ResponseWriter, request *http.Request) {
	role := "dns"
	if strings.Contains(request.Header.Get("Authorization"), "key-of-the-auditor") {
		role = "auditor"
	}
	http.Error(w, fmt.Sprintf(`{"__type": "AccessDeniedException", "Message": "User: arn:aws:sts::123456789012:`+
		`assumed-role/%s/%d is not authorized to perform: tag:GetResources"}`, role, denials.Add(1)),
		http.StatusBadRequest)
}

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	zone := hub.Object("DNSZone", "demo")
	Eventually(zone.Get).Should(match.Condition("InsufficientCredentials", "True"))
	first, err := zone.Message("InsufficientCredentials")(ctx)
	Expect(err).NotTo(HaveOccurred())
	r.Control("a denial of another role changes the message", zone.Message("InsufficientCredentials"),
		ContainSubstring("assumed-role/auditor"), func() {
			Expect(zone.Patch(ctx, `{spec: {aws: {credentialsSecretRef: {name: auditor}}}}`)).To(Succeed())
		})

	By("having Hive try again, and be denied again")
	before := denials.Load()
	Expect(zone.Patch(ctx, `{metadata: {annotations: {example.com/retry: now}}}`)).To(Succeed())

	r.Once(ctx, "Hive has asked AWS", func(context.Context) (int64, error) { return denials.Load(), nil },
		BeNumerically(">", before))
	return r.Stays(ctx, "the condition stays as it is", zone.Message("InsufficientCredentials"), Equal(first))
}
