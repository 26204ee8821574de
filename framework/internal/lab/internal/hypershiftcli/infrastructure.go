package hypershiftcli

import (
	"context"
	"fmt"
	"maps"
	"path"
	"strings"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	route53types "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/sethvargo/go-retry"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

const lagRetries = 50

// Infrastructure is what the CLI makes in AWS before the HostedCluster exists.
type Infrastructure struct {
	aws.Cluster
	Zone string
	Tags map[string]string

	// Create fills in the rest.
	VPC, PrivateSubnet, PublicZone, PrivateZone, IssuerURL string
	RoleARNs                                               []string
}

// Create makes the network, the zones and the identities. Like the real CLI, it undoes nothing when it fails.
func (i *Infrastructure) Create(ctx context.Context, client *aws.Client) error {
	zones, err := client.PublicZones(ctx, i.BaseDomain)
	if err != nil {
		return err
	}
	if len(zones) == 0 {
		return fmt.Errorf("hosted zone %s not found", i.BaseDomain)
	}
	i.PublicZone = zones[0]
	b := &builder{Infrastructure: i, client: client}
	b.network(ctx)
	b.privateZones(ctx)
	b.identities(ctx)
	return b.err
}

// builder stops at its first error.
type builder struct {
	*Infrastructure
	client *aws.Client
	err    error
}

// request sends one call, again while what it refers to is too new to be found. After an error it returns an empty
// answer.
func request[In, Out, Options any](
	ctx context.Context, b *builder, call func(context.Context, *In, ...func(*Options)) (*Out, error), input *In,
) *Out {
	var out *Out
	if b.err == nil {
		b.err = retry.Do(ctx, retry.WithMaxRetries(lagRetries,
			retry.NewConstant(retryInterval)), func(ctx context.Context) (err error) {
			if out, err = call(ctx, input); strings.HasSuffix(aws.ErrorCode(err), ".NotFound") {
				return retry.RetryableError(err)
			}
			return err
		})
	}
	if b.err != nil {
		return new(Out)
	}
	return out
}

func (b *builder) tags(kind types.ResourceType, suffix string) []types.TagSpecification {
	all := map[string]string{aws.OwnerTag(b.InfraID): aws.Owned, "Name": b.InfraID + "-" + suffix}
	maps.Copy(all, b.Tags)
	specification := types.TagSpecification{ResourceType: kind}
	for key, value := range all {
		specification.Tags = append(specification.Tags, types.Tag{Key: &key, Value: &value})
	}
	return []types.TagSpecification{specification}
}

func (b *builder) network(ctx context.Context) {
	api := b.client.EC2
	vpc := request(ctx, b, api.CreateVpc,
		&ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16"), TagSpecifications: b.tags("vpc", "vpc")}).Vpc
	dhcp := request(ctx, b, api.CreateDhcpOptions, &ec2.CreateDhcpOptionsInput{
		DhcpConfigurations: []types.NewDhcpConfiguration{
			{Key: new("domain-name-servers"), Values: []string{"AmazonProvidedDNS"}},
		},
	}).DhcpOptions
	gateway := request(ctx, b, api.CreateInternetGateway,
		&ec2.CreateInternetGatewayInput{TagSpecifications: b.tags("internet-gateway", "igw")}).InternetGateway
	if b.err != nil {
		return
	}
	b.VPC = *vpc.VpcId
	request(ctx, b, api.CreateTags,
		&ec2.CreateTagsInput{Resources: []string{*dhcp.DhcpOptionsId}, Tags: b.tags("dhcp-options", "dhcp")[0].Tags})
	request(ctx, b, api.AttachInternetGateway,
		&ec2.AttachInternetGatewayInput{InternetGatewayId: gateway.InternetGatewayId, VpcId: &b.VPC})
	subnet := func(name, cidr string) *types.Subnet {
		request(ctx, b, api.CreateRouteTable,
			&ec2.CreateRouteTableInput{VpcId: &b.VPC, TagSpecifications: b.tags("route-table", name)})
		return request(ctx, b, api.CreateSubnet, &ec2.CreateSubnetInput{
			VpcId:             &b.VPC,
			AvailabilityZone:  &b.Zone,
			CidrBlock:         &cidr,
			TagSpecifications: b.tags("subnet", name+"-"+b.Zone),
		}).Subnet
	}
	private, public := subnet("private", "10.0.128.0/20"), subnet("public", "10.0.0.0/20")
	address := request(ctx, b, api.AllocateAddress,
		&ec2.AllocateAddressInput{Domain: "vpc", TagSpecifications: b.tags("elastic-ip", "eip-"+b.Zone)})
	if b.err != nil {
		return
	}
	b.PrivateSubnet = *private.SubnetId
	request(ctx, b, api.CreateNatGateway, &ec2.CreateNatGatewayInput{
		AllocationId:      address.AllocationId,
		SubnetId:          public.SubnetId,
		TagSpecifications: b.tags("natgateway", "nat-"+b.Zone),
	})
	request(ctx, b, api.CreateVpcEndpoint, &ec2.CreateVpcEndpointInput{
		VpcId:             &b.VPC,
		ServiceName:       new("com.amazonaws." + b.client.Options().Region + ".s3"),
		VpcEndpointType:   "Gateway",
		TagSpecifications: b.tags("vpc-endpoint", "s3"),
	})
}

func (b *builder) privateZones(ctx context.Context) {
	for _, domain := range []string{"hypershift.local", b.BaseDomain} {
		zone := request(ctx, b, b.client.Route53.CreateHostedZone, &route53.CreateHostedZoneInput{
			Name:             new(b.Name + "." + domain),
			CallerReference:  new(b.InfraID + "-" + domain),
			HostedZoneConfig: &route53types.HostedZoneConfig{PrivateZone: true, Comment: &b.InfraID},
			VPC: &route53types.VPC{
				VPCId:     &b.VPC,
				VPCRegion: route53types.VPCRegion(b.client.Options().Region),
			},
		}).HostedZone
		if zone != nil {
			b.PrivateZone = path.Base(*zone.Id)
		}
	}
}

func (b *builder) identities(ctx context.Context) {
	const trustEC2 = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow",` +
		`"Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"}]}`
	api := b.client.IAM
	b.IssuerURL = fmt.Sprintf("https://%s.s3.%s.amazonaws.com/%s", b.OIDCBucket, b.OIDCRegion, b.InfraID)
	request(ctx, b, api.CreateOpenIDConnectProvider,
		&iam.CreateOpenIDConnectProviderInput{Url: &b.IssuerURL, ClientIDList: []string{"openshift"}})
	for _, name := range aws.RoleNames(b.InfraID) {
		role := request(ctx, b, api.CreateRole,
			&iam.CreateRoleInput{RoleName: &name, AssumeRolePolicyDocument: new(trustEC2)}).Role
		if role != nil {
			b.RoleARNs = append(b.RoleARNs, awssdk.ToString(role.Arn))
		}
	}
	request(ctx, b, api.CreateInstanceProfile,
		&iam.CreateInstanceProfileInput{InstanceProfileName: new(aws.WorkerProfileName(b.InfraID))})
}
