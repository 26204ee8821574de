package awscluster

import (
	"context"
	"errors"
	"fmt"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

// claims is everything that says whose an infra ID is.
type claims struct {
	hubInfraID string
	clusters   []hyperv1.HostedCluster
	vpcTags    []map[string]string
}

func (r *Removal) readClaims(ctx context.Context) (claims, error) {
	hub := hubInfrastructure()
	if err := r.hub.Refresh(ctx, hub); err != nil {
		return claims{}, fmt.Errorf("reading the hub's own infra ID: %w", err)
	}
	var clusters hyperv1.HostedClusterList
	if err := r.hub.List(ctx, &clusters); err != nil {
		return claims{}, fmt.Errorf("listing the HostedClusters: %w", err)
	}
	tags, err := r.cli.AWS.VPCTags(ctx, r.entry.AWS.InfraID)
	if err != nil {
		return claims{}, errors.New("listing the VPCs: " + aws.Cause(err))
	}
	return claims{hub.Status.InfrastructureName, clusters.Items, tags}, nil
}

// objection is why the entry must not be destroyed, or nil. Destroy terminates every instance with the ID
// and empties its VPC, and it takes the ID from the HostedCluster when there is one.
func (c claims) objection(entry ledger.Entry) error {
	id := entry.AWS.InfraID
	switch {
	case id == "" || entry.Run == "":
		return errors.New("the ledger names no infra ID or no run")
	case id == c.hubInfraID:
		return errors.New("it is the management cluster's own")
	}
	for _, cluster := range c.clusters {
		switch named := cluster.Namespace == entry.Object.Namespace && cluster.Name == entry.Object.Name; {
		case named && cluster.Spec.InfraID != id:
			return fmt.Errorf("%s has the infra ID %q", entry.Object, cluster.Spec.InfraID)
		case cluster.Spec.InfraID == id && (!named || cluster.Labels[ledger.RunLabel] != entry.Run):
			return fmt.Errorf("it belongs to HostedCluster %s/%s, which this run did not create", cluster.Namespace,
				cluster.Name)
		}
	}
	for _, tags := range c.vpcTags {
		if tags[ledger.RunLabel] != entry.Run {
			return errors.New("it has a VPC that this run did not create")
		}
	}
	return nil
}
