package awsapi

import (
	"fmt"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

type states struct{ starting, up, going, gone string }

// kindRules is how one kind behaves, and how EC2's query protocol spells it.
type kindRules struct {
	idPrefix string
	states   states
	// parts are made and deleted with the resource.
	parts []aws.Kind

	create, describe, remove string // actions
	idParameter              string
	element, set             string // in answers
}

func (k kindRules) slow() bool { return k.states.gone != "" }

var gatewayStates = states{"pending", "available", "deleting", "deleted"}

var kinds = map[aws.Kind]kindRules{
	aws.VPC: {
		idPrefix:    "vpc",
		parts:       []aws.Kind{aws.SecurityGroup, aws.RouteTable},
		create:      "CreateVpc",
		describe:    "DescribeVpcs",
		remove:      "DeleteVpc",
		idParameter: "VpcId",
		element:     "vpc",
		set:         "vpcSet",
	},
	aws.Subnet: {
		idPrefix:    "subnet",
		create:      "CreateSubnet",
		describe:    "DescribeSubnets",
		remove:      "DeleteSubnet",
		idParameter: "SubnetId",
		element:     "subnet",
		set:         "subnetSet",
	},
	aws.InternetGateway: {idPrefix: "igw",
		create: "CreateInternetGateway", describe: "DescribeInternetGateways", remove: "DeleteInternetGateway",
		idParameter: "InternetGatewayId", element: "internetGateway", set: "internetGatewaySet"},
	aws.NATGateway: {idPrefix: "nat", states: gatewayStates, parts: []aws.Kind{aws.NetworkInterface},
		create: "CreateNatGateway", describe: "DescribeNatGateways", remove: "DeleteNatGateway",
		idParameter: "NatGatewayId", element: "natGateway", set: "natGatewaySet"},
	aws.ElasticIP: {
		idPrefix:    "eipalloc",
		create:      "AllocateAddress",
		describe:    "DescribeAddresses",
		remove:      "ReleaseAddress",
		idParameter: "AllocationId",
		set:         "addressesSet",
	},
	aws.RouteTable: {idPrefix: "rtb",
		create: "CreateRouteTable", describe: "DescribeRouteTables", remove: "DeleteRouteTable",
		idParameter: "RouteTableId", element: "routeTable", set: "routeTableSet"},
	aws.DHCPOptions: {idPrefix: "dopt",
		create: "CreateDhcpOptions", describe: "DescribeDhcpOptions", remove: "DeleteDhcpOptions",
		idParameter: "DhcpOptionsId", element: "dhcpOptions", set: "dhcpOptionsSet"},
	aws.VPCEndpoint: {idPrefix: "vpce", states: gatewayStates,
		create: "CreateVpcEndpoint", describe: "DescribeVpcEndpoints", remove: "DeleteVpcEndpoints",
		idParameter: "VpcEndpointId", element: "vpcEndpoint", set: "vpcEndpointSet"},
	aws.SecurityGroup: {
		idPrefix:    "sg",
		describe:    "DescribeSecurityGroups",
		remove:      "DeleteSecurityGroup",
		idParameter: "GroupId",
		set:         "securityGroupInfo",
	},
	aws.EC2Instance: {idPrefix: "i", states: states{"pending", "running", "shutting-down", "terminated"},
		parts:    []aws.Kind{aws.Volume, aws.NetworkInterface},
		describe: "DescribeInstances", remove: "TerminateInstances", idParameter: "InstanceId", set: "reservationSet"},
	aws.Volume: {idPrefix: "vol", describe: "DescribeVolumes", idParameter: "VolumeId", set: "volumeSet"},
	aws.NetworkInterface: {
		idPrefix:    "eni",
		describe:    "DescribeNetworkInterfaces",
		idParameter: "NetworkInterfaceId",
		set:         "networkInterfaceSet",
	},
}

func (a *Account) newID(r Resource) string {
	a.serial++
	elb := fmt.Sprintf("arn:aws:elasticloadbalancing:%s:%s:", a.behaviour.Region, AccountID)
	switch r.Kind {
	case aws.LoadBalancer:
		return fmt.Sprintf("%sloadbalancer/net/%s/%016x", elb, r.Name, a.serial)
	case aws.TargetGroup:
		return fmt.Sprintf("%stargetgroup/%s/%016x", elb, r.Name, a.serial)
	case aws.HostedZone:
		return fmt.Sprintf("Z%019X", a.serial)
	}
	return fmt.Sprintf("%s-%017x", kinds[r.Kind].idPrefix, a.serial)
}
