package hypershiftcli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	route53types "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

// The kinds that the CLI deletes, in its order. It never deletes volumes, the OIDC documents or the control plane's
// load balancer.
var (
	// NetworkKinds empty the VPC, and end with it.
	NetworkKinds = []aws.Kind{
		aws.EC2Instance, aws.InternetGateway, aws.DNSRecord, aws.Bucket, aws.ClassicLoadBalancer, aws.LoadBalancer,
		aws.TargetGroup, aws.VPCEndpoint, aws.HostedZone, aws.RouteTable, aws.NATGateway, aws.SecurityGroup, aws.Subnet,
		aws.VPC,
	}
	// AddressKinds can go only after the VPC.
	AddressKinds = []aws.Kind{aws.ElasticIP, aws.DHCPOptions}
	// IdentityKinds go last, even if the others stayed.
	IdentityKinds = []aws.Kind{aws.OIDCProvider, aws.InstanceProfile, aws.Role}
)

// Demolish asks once for the deletion of each of a cluster's resources of these kinds, and carries on past errors.
func Demolish(ctx context.Context, client *aws.Client, cluster aws.Cluster, kinds []aws.Kind) error {
	inventory := client.Inventory(ctx, cluster)
	var errs []error
	for _, gap := range inventory.Gaps {
		if slices.Contains(kinds, gap.Kind) {
			return fmt.Errorf("listing each %s: %s", gap.Kind, gap.Cause)
		}
	}
	for _, kind := range kinds {
		for _, r := range inventory.Of(kind) {
			// The main route table has no name, and goes with the VPC.
			if r.Name == "" && kind == aws.RouteTable {
				continue
			}
			if err := remove(ctx, client, r, inventory.Of(aws.VPC)); err != nil && !aws.IsNotFound(kind, err) {
				errs = append(errs, fmt.Errorf("deleting %s: %s", r, aws.Cause(err)))
			}
		}
	}
	return errors.Join(errs...)
}

//nolint:gocyclo,cyclop // One flat case a kind.
func remove(ctx context.Context, c *aws.Client, r aws.Resource, vpcs []aws.Resource) (err error) {
	id := &r.ID
	switch r.Kind {
	case aws.EC2Instance:
		_, err = c.EC2.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{r.ID}})
	case aws.InternetGateway:
		for _, vpc := range vpcs {
			_, err = c.EC2.DetachInternetGateway(ctx,
				&ec2.DetachInternetGatewayInput{InternetGatewayId: id, VpcId: &vpc.ID})
			if err != nil && aws.ErrorCode(err) != "Gateway.NotAttached" {
				return err
			}
		}
		_, err = c.EC2.DeleteInternetGateway(ctx, &ec2.DeleteInternetGatewayInput{InternetGatewayId: id})
	case aws.DNSRecord:
		err = removeRecord(ctx, c, r)
	case aws.Bucket:
		_, err = c.S3.DeleteBucket(ctx, &s3.DeleteBucketInput{Bucket: id})
	case aws.ClassicLoadBalancer:
		_, err = c.ELB.DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerName: id})
	case aws.LoadBalancer:
		_, err = c.ELBv2.DeleteLoadBalancer(ctx, &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: id})
	case aws.TargetGroup:
		_, err = c.ELBv2.DeleteTargetGroup(ctx, &elbv2.DeleteTargetGroupInput{TargetGroupArn: id})
	case aws.VPCEndpoint:
		_, err = c.EC2.DeleteVpcEndpoints(ctx, &ec2.DeleteVpcEndpointsInput{VpcEndpointIds: []string{r.ID}})
	case aws.HostedZone:
		_, err = c.Route53.DeleteHostedZone(ctx, &route53.DeleteHostedZoneInput{Id: id})
	case aws.RouteTable:
		_, err = c.EC2.DeleteRouteTable(ctx, &ec2.DeleteRouteTableInput{RouteTableId: id})
	case aws.NATGateway:
		_, err = c.EC2.DeleteNatGateway(ctx, &ec2.DeleteNatGatewayInput{NatGatewayId: id})
	case aws.SecurityGroup:
		_, err = c.EC2.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: id})
		if aws.ErrorCode(err) == "CannotDelete" {
			return nil // The default group goes with the VPC.
		}
	case aws.Subnet:
		_, err = c.EC2.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: id})
	case aws.VPC:
		_, err = c.EC2.DeleteVpc(ctx, &ec2.DeleteVpcInput{VpcId: id})
	case aws.ElasticIP:
		_, err = c.EC2.ReleaseAddress(ctx, &ec2.ReleaseAddressInput{AllocationId: id})
	case aws.DHCPOptions:
		_, err = c.EC2.DeleteDhcpOptions(ctx, &ec2.DeleteDhcpOptionsInput{DhcpOptionsId: id})
	case aws.OIDCProvider:
		_, err = c.IAM.DeleteOpenIDConnectProvider(ctx,
			&iam.DeleteOpenIDConnectProviderInput{OpenIDConnectProviderArn: id})
	case aws.InstanceProfile:
		_, err = c.IAM.DeleteInstanceProfile(ctx, &iam.DeleteInstanceProfileInput{InstanceProfileName: id})
	case aws.Role:
		_, err = c.IAM.DeleteRole(ctx, &iam.DeleteRoleInput{RoleName: id})
	default:
		err = fmt.Errorf("the CLI deletes no %s", r.Kind)
	}
	return err
}

func removeRecord(ctx context.Context, c *aws.Client, record aws.Resource) error {
	sets, err := c.RecordSets(ctx, record)
	if err != nil || len(sets) == 0 {
		return err
	}
	batch := &route53types.ChangeBatch{}
	for _, set := range sets {
		batch.Changes = append(batch.Changes,
			route53types.Change{Action: route53types.ChangeActionDelete, ResourceRecordSet: &set})
	}
	_, err = c.Route53.ChangeResourceRecordSets(ctx,
		&route53.ChangeResourceRecordSetsInput{HostedZoneId: &record.Parent, ChangeBatch: batch})
	return err
}
