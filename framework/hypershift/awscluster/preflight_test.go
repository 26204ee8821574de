package awscluster

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
)

func TestThePreflightTriesAllThatTheLeakCheckWillAsk(t *testing.T) {
	a := newAccount(t, "")
	a.Expect(a.preflight()).Error().To(Succeed())
	for _, action := range []string{"ListObjectsV2", "DescribeNetworkInterfaces", "ListHostedZonesByVPC"} {
		a.SetFaults(awsapi.Faults{Deny: []string{action}})
		_, err := a.preflight()
		a.Expect(err).To(MatchError(ContainSubstring("could not check any")), action)
	}
	a.SetFaults(awsapi.Faults{})
	a.Expect(a.Delete(aws.EC2Instance, a.hubInstance)).To(Succeed())
	_, err := a.preflight()
	a.Expect(err).To(MatchError(ContainSubstring("none of the hub's instances")))
}

func TestTheWorkersZoneOffersTheirType(t *testing.T) {
	a := newAccount(t, "cb")
	a.Expect(a.preflight()).To(HaveField("NodePool().Name", HaveSuffix("-us-east-1b")))
	a.env.Config.AWS.Zone = "us-east-1a"
	_, err := a.preflight()
	a.Expect(err).To(MatchError(ContainSubstring("does not offer m5.large; those that do: us-east-1b, us-east-1c")))
}
