package aws

import (
	"context"
	"path"

	"github.com/aws/aws-sdk-go-v2/service/iam"
)

// RoleNames returns the roles that the hypershift CLI always makes. They carry no tag of the cluster.
func RoleNames(infraID string) []string {
	return prefixed(infraID, "openshift-ingress", "openshift-image-registry", "aws-ebs-csi-driver-controller",
		"cloud-controller", "node-pool", "control-plane-operator", "cloud-network-config-controller", "worker-role")
}

func optionalRoleNames(infraID string) []string {
	return prefixed(infraID, "kms-provider", "karpenter", "shared-role")
}

// WorkerProfileName returns the instance profile of a cluster's workers.
func WorkerProfileName(infraID string) string { return infraID + "-worker" }

func prefixed(infraID string, suffixes ...string) []string {
	names := make([]string, len(suffixes))
	for i, suffix := range suffixes {
		names[i] = infraID + "-" + suffix
	}
	return names
}

func (s *search) oidcProvider(ctx context.Context) error {
	all, err := s.IAM.ListOpenIDConnectProviders(ctx, &iam.ListOpenIDConnectProvidersInput{})
	if err != nil {
		return err
	}
	for _, provider := range all.OpenIDConnectProviderList {
		if arn := text(provider.Arn); path.Base(arn) == s.cluster.InfraID {
			s.found.Add(Resource{Kind: OIDCProvider, ID: arn, Name: s.cluster.InfraID})
		}
	}
	return nil
}
