package aws

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// ec2Item is what EC2's resources have in common.
type ec2Item struct {
	id, state, vpc string
	tags           map[string]string
}

// describeEC2 lists the resources of one kind that have these IDs or pass these filters.
//
//nolint:gocyclo,cyclop,funlen // One flat case a kind: the SDK's types share no interface.
func (c *Client) describeEC2(ctx context.Context, kind Kind, ids []string, filters []types.Filter) ([]ec2Item, error) {
	var items []ec2Item
	add := func(id *string, state string, vpc *string, tags []types.Tag) {
		items = append(items, ec2Item{text(id), state, text(vpc), tagMap(tags)})
	}
	var err error
	switch kind {
	case VPC:
		pages := ec2.NewDescribeVpcsPaginator(c.EC2, &ec2.DescribeVpcsInput{VpcIds: ids, Filters: filters})
		err = eachPage(ctx, pages, func(page *ec2.DescribeVpcsOutput) {
			for _, v := range page.Vpcs {
				add(v.VpcId, string(v.State), v.VpcId, v.Tags)
			}
		})
	case Subnet:
		pages := ec2.NewDescribeSubnetsPaginator(c.EC2, &ec2.DescribeSubnetsInput{SubnetIds: ids, Filters: filters})
		err = eachPage(ctx, pages, func(page *ec2.DescribeSubnetsOutput) {
			for _, v := range page.Subnets {
				add(v.SubnetId, string(v.State), v.VpcId, v.Tags)
			}
		})
	case InternetGateway:
		pages := ec2.NewDescribeInternetGatewaysPaginator(c.EC2,
			&ec2.DescribeInternetGatewaysInput{InternetGatewayIds: ids, Filters: filters})
		err = eachPage(ctx, pages, func(page *ec2.DescribeInternetGatewaysOutput) {
			for _, v := range page.InternetGateways {
				add(v.InternetGatewayId, "", nil, v.Tags)
			}
		})
	case NATGateway:
		pages := ec2.NewDescribeNatGatewaysPaginator(c.EC2,
			&ec2.DescribeNatGatewaysInput{NatGatewayIds: ids, Filter: filters})
		err = eachPage(ctx, pages, func(page *ec2.DescribeNatGatewaysOutput) {
			for _, v := range page.NatGateways {
				add(v.NatGatewayId, string(v.State), v.VpcId, v.Tags)
			}
		})
	case RouteTable:
		pages := ec2.NewDescribeRouteTablesPaginator(c.EC2,
			&ec2.DescribeRouteTablesInput{RouteTableIds: ids, Filters: filters})
		err = eachPage(ctx, pages, func(page *ec2.DescribeRouteTablesOutput) {
			for _, v := range page.RouteTables {
				add(v.RouteTableId, "", v.VpcId, v.Tags)
			}
		})
	case DHCPOptions:
		pages := ec2.NewDescribeDhcpOptionsPaginator(c.EC2,
			&ec2.DescribeDhcpOptionsInput{DhcpOptionsIds: ids, Filters: filters})
		err = eachPage(ctx, pages, func(page *ec2.DescribeDhcpOptionsOutput) {
			for _, v := range page.DhcpOptions {
				add(v.DhcpOptionsId, "", nil, v.Tags)
			}
		})
	case VPCEndpoint:
		pages := ec2.NewDescribeVpcEndpointsPaginator(c.EC2,
			&ec2.DescribeVpcEndpointsInput{VpcEndpointIds: ids, Filters: filters})
		err = eachPage(ctx, pages, func(page *ec2.DescribeVpcEndpointsOutput) {
			for _, v := range page.VpcEndpoints {
				add(v.VpcEndpointId, string(v.State), v.VpcId, v.Tags)
			}
		})
	case SecurityGroup:
		pages := ec2.NewDescribeSecurityGroupsPaginator(c.EC2,
			&ec2.DescribeSecurityGroupsInput{GroupIds: ids, Filters: filters})
		err = eachPage(ctx, pages, func(page *ec2.DescribeSecurityGroupsOutput) {
			for _, v := range page.SecurityGroups {
				add(v.GroupId, "", v.VpcId, v.Tags)
			}
		})
	case Volume:
		pages := ec2.NewDescribeVolumesPaginator(c.EC2, &ec2.DescribeVolumesInput{VolumeIds: ids, Filters: filters})
		err = eachPage(ctx, pages, func(page *ec2.DescribeVolumesOutput) {
			for _, v := range page.Volumes {
				add(v.VolumeId, string(v.State), nil, v.Tags)
			}
		})
	case NetworkInterface:
		pages := ec2.NewDescribeNetworkInterfacesPaginator(c.EC2,
			&ec2.DescribeNetworkInterfacesInput{NetworkInterfaceIds: ids, Filters: filters})
		err = eachPage(ctx, pages, func(page *ec2.DescribeNetworkInterfacesOutput) {
			for _, v := range page.NetworkInterfaces {
				add(v.NetworkInterfaceId, string(v.Status), v.VpcId, v.TagSet)
			}
		})
	case ElasticIP:
		var all *ec2.DescribeAddressesOutput
		all, err = c.EC2.DescribeAddresses(ctx, &ec2.DescribeAddressesInput{AllocationIds: ids, Filters: filters})
		if err == nil {
			for _, v := range all.Addresses {
				add(v.AllocationId, "", nil, v.Tags)
			}
		}
	case EC2Instance:
		var instances []Instance
		instances, err = c.describeInstances(ctx, ids, filters)
		for _, v := range instances {
			items = append(items, ec2Item{v.ID, v.State, v.VPC, v.Tags})
		}
	default:
		err = fmt.Errorf("%q is not a kind of EC2 resource", kind)
	}
	return items, err
}

func filter(name string, values ...string) []types.Filter {
	return []types.Filter{{Name: &name, Values: values}}
}

func ownedBy(infraID string) []types.Filter { return filter("tag:"+OwnerTag(infraID), Owned) }

func tagMap(tags []types.Tag) map[string]string {
	byKey := make(map[string]string, len(tags))
	for _, tag := range tags {
		byKey[text(tag.Key)] = text(tag.Value)
	}
	return byKey
}

// ZonesOffering lists the region's own zones that have an instance type, in order.
func (c *Client) ZonesOffering(ctx context.Context, instanceType string) (zones []string, err error) {
	pages := ec2.NewDescribeInstanceTypeOfferingsPaginator(c.EC2, &ec2.DescribeInstanceTypeOfferingsInput{
		LocationType: types.LocationTypeAvailabilityZone, Filters: filter("instance-type", instanceType),
	})
	err = eachPage(ctx, pages, func(page *ec2.DescribeInstanceTypeOfferingsOutput) {
		for _, offering := range page.InstanceTypeOfferings {
			// The longer names are of Local and Wavelength Zones, most of which have no NAT gateways.
			if zone := text(offering.Location); len(zone) == len(c.options.Region)+1 {
				zones = append(zones, zone)
			}
		}
	})
	slices.Sort(zones)
	return zones, err
}

// TagAddress gives an Elastic IP that has no tag at all to a cluster, so that destroy finds it. The role does that.
func (c *Client) TagAddress(ctx context.Context, roleARN, id, infraID string) error {
	found, err := c.describeEC2(ctx, ElasticIP, []string{id}, nil)
	if IsNotFound(ElasticIP, err) {
		return nil
	} else if err != nil || len(found) != 1 || len(found[0].tags) > 0 {
		return err
	}
	_, err = c.assuming(roleARN).EC2.CreateTags(ctx, &ec2.CreateTagsInput{
		Resources: []string{id}, Tags: []types.Tag{{Key: new(OwnerTag(infraID)), Value: new(Owned)}},
	})
	return err
}
