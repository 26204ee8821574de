package aws

import (
	"context"
	"slices"
)

// search gathers one cluster's inventory.
type search struct {
	*Client
	cluster Cluster
	found   Inventory
	vpcs    []string
}

// Inventory lists what exists of a cluster now. It only reads, and carries on past failures, which it reports as gaps.
func (c *Client) Inventory(ctx context.Context, cluster Cluster) Inventory {
	s := &search{Client: c, cluster: cluster}
	for _, kind := range []Kind{
		VPC, Subnet, InternetGateway, NATGateway, ElasticIP, RouteTable, DHCPOptions, VPCEndpoint, SecurityGroup,
		Volume,
	} {
		s.note(kind, s.byTag(ctx, kind))
	}
	for _, vpc := range s.found.Of(VPC) {
		s.vpcs = append(s.vpcs, vpc.ID)
	}
	// Others make things in the VPC without the cluster's tag: the guest's cloud controller, and EC2 itself.
	for _, kind := range []Kind{
		Subnet, NATGateway, RouteTable, VPCEndpoint, SecurityGroup, NetworkInterface, EC2Instance,
	} {
		s.note(kind, s.byVPC(ctx, kind))
	}
	s.note(EC2Instance, s.instances(ctx))
	s.note(ClassicLoadBalancer, s.classicLoadBalancers(ctx))
	s.note(LoadBalancer, s.loadBalancers(ctx))
	s.note(LoadBalancer, s.unmatchedHosts())
	s.note(TargetGroup, s.targetGroups(ctx))
	s.note(HostedZone, s.privateZones(ctx))
	s.note(DNSRecord, s.ingressRecord(ctx))
	s.note(Role, s.byName(ctx, Role, RoleNames(cluster.InfraID)...))
	s.note(Role, s.byName(ctx, Role, optionalRoleNames(cluster.InfraID)...))
	s.note(InstanceProfile, s.byName(ctx, InstanceProfile, WorkerProfileName(cluster.InfraID)))
	s.note(OIDCProvider, s.oidcProvider(ctx))
	s.note(OIDCDocument, s.oidcDocuments(ctx))
	s.note(Bucket, s.registryBuckets(ctx))
	return s.found
}

// CheckCanSearch tries, on any VPC, the queries that an inventory makes only once its cluster has one.
func (c *Client) CheckCanSearch(ctx context.Context, vpc string) error {
	s := &search{Client: c, vpcs: []string{vpc}}
	s.note(NetworkInterface, s.byVPC(ctx, NetworkInterface))
	s.note(HostedZone, s.privateZones(ctx))
	return LeakReport{Gaps: s.found.Gaps}.Err()
}

// VPCTags returns the tags of each VPC that belongs to a cluster.
func (c *Client) VPCTags(ctx context.Context, infraID string) (tags []map[string]string, err error) {
	items, err := c.describeEC2(ctx, VPC, nil, ownedBy(infraID))
	for _, item := range items {
		if item.tags[OwnerTag(infraID)] == Owned {
			tags = append(tags, item.tags)
		}
	}
	return tags, err
}

func (s *search) note(kind Kind, err error) {
	if err != nil && !slices.ContainsFunc(s.found.Gaps, func(g Gap) bool { return g.Kind == kind }) {
		s.found.Gaps = append(s.found.Gaps, Gap{kind, Cause(err)})
	}
}

// byTag checks the tag again, because an API that ignores a filter answers with other clusters' resources.
func (s *search) byTag(ctx context.Context, kind Kind) error {
	items, err := s.describeEC2(ctx, kind, nil, ownedBy(s.cluster.InfraID))
	for _, item := range items {
		if item.tags[OwnerTag(s.cluster.InfraID)] == Owned {
			s.addEC2(kind, item)
		}
	}
	return err
}

func (s *search) byVPC(ctx context.Context, kind Kind) error {
	if len(s.vpcs) == 0 {
		return nil
	}
	items, err := s.describeEC2(ctx, kind, nil, filter("vpc-id", s.vpcs...))
	for _, item := range items {
		if slices.Contains(s.vpcs, item.vpc) {
			s.addEC2(kind, item)
		}
	}
	return err
}

func (s *search) addEC2(kind Kind, item ec2Item) {
	if !terminal(kind, item.state) {
		s.found.Add(Resource{Kind: kind, ID: item.id, Name: item.tags["Name"]})
	}
}

func (s *search) instances(ctx context.Context) error {
	instances, err := s.Instances(ctx, []string{s.cluster.InfraID}, s.cluster.InstanceIDs)
	for _, instance := range instances {
		if terminal(EC2Instance, instance.State) {
			continue
		}
		s.found.Add(Resource{Kind: EC2Instance, ID: instance.ID, Name: instance.Tags["Name"]})
		for _, volume := range instance.Volumes {
			s.found.Add(Resource{Kind: Volume, ID: volume})
		}
	}
	return err
}

func (s *search) byName(ctx context.Context, kind Kind, names ...string) error {
	for _, name := range names {
		resource := Resource{Kind: kind, ID: name}
		switch _, exists, err := s.lookUp(ctx, resource); {
		case err != nil && !IsNotFound(kind, err):
			return err
		case exists:
			s.found.Add(resource)
		}
	}
	return nil
}
