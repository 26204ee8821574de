package hypershiftcli

import (
	"net/http/httptest"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
)

func TestTheGatewayCannotGoWhileTheNATIsDeleting(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	account := awsapi.New(awsapi.Behaviour{
		Region:        "us-east-1",
		Transition:    time.Second,
		Lag:           20 * time.Millisecond,
		PageSize:      1,
		ThrottleEvery: 9,
	})
	server := httptest.NewServer(account.Handler())
	defer server.Close()
	client, err := aws.New(ctx, aws.Options{Region: account.Region(), Endpoint: server.URL, Poll: time.Millisecond})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(account.Create(awsapi.Resource{Kind: aws.HostedZone, Name: "example.com"})).Error().NotTo(HaveOccurred())
	g.Eventually(client.PublicZones).WithArguments(ctx, "example.com").ShouldNot(BeEmpty())
	before := account.Resources()

	infra := &Infrastructure{
		Zone:    "us-east-1a",
		Cluster: aws.Cluster{InfraID: "one", Name: "one", BaseDomain: "example.com"},
	}
	g.Expect(infra.Create(ctx, client)).To(Succeed())
	g.Expect(Demolish(ctx, client, infra.Cluster, NetworkKinds)).
		To(MatchError(ContainSubstring("DependencyViolation: Network " + infra.VPC)))
	for _, kinds := range [][]aws.Kind{NetworkKinds, AddressKinds, IdentityKinds} {
		g.Eventually(Demolish).
			WithArguments(ctx, client, infra.Cluster, kinds).
			WithTimeout(time.Minute).
			Should(Succeed())
	}
	g.Expect(account.Resources()).To(Equal(before))
}
