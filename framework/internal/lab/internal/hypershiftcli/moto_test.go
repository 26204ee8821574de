package hypershiftcli

import (
	"crypto/rand"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	route53types "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

// TestInventoryAndLeakCheckAgainstMoto holds the AWS code against an implementation that this project did not write.
func TestInventoryAndLeakCheckAgainstMoto(t *testing.T) {
	endpoint := os.Getenv("REPRO_TEST_MOTO")
	if endpoint == "" {
		t.Skip("set REPRO_TEST_MOTO to the URL of a running moto_server")
	}
	g, ctx := NewWithT(t), t.Context()
	client, err := aws.New(ctx, aws.Options{Region: "us-east-1", Endpoint: endpoint, Poll: 10 * time.Millisecond})
	g.Expect(err).NotTo(HaveOccurred())
	name := "m" + strings.ToLower(rand.Text()[:8])
	shared := &builder{client: client}
	request(ctx, shared, client.Route53.CreateHostedZone, &route53.CreateHostedZoneInput{
		Name:             new(name + ".example.com"),
		CallerReference:  &name,
		HostedZoneConfig: &route53types.HostedZoneConfig{Comment: &name},
	})
	request(ctx, shared, client.S3.CreateBucket, &s3.CreateBucketInput{Bucket: &name})
	g.Expect(shared.err).NotTo(HaveOccurred())
	g.Expect(client.NewSession(ctx)).To(HaveField("Credentials.SessionToken", Not(BeEmpty())))

	// Each cluster's control-plane load balancer is in a VPC that is not its own.
	management := populate(t, client, name+"-hub", name, nil)
	cluster := populate(t, client, name, name, management).Cluster
	bystander := client.Record(ctx, management.Cluster, 0)
	recorded := client.Record(ctx, cluster, 0)
	g.Expect(recorded.Gaps).To(BeEmpty())
	counts := map[aws.Kind]int{}
	for _, r := range recorded.Resources {
		counts[r.Kind]++
	}
	g.Expect(counts).To(Equal(map[aws.Kind]int{
		aws.VPC:                 1,
		aws.Subnet:              2,
		aws.InternetGateway:     1,
		aws.NATGateway:          1,
		aws.ElasticIP:           1,
		aws.RouteTable:          3,
		aws.DHCPOptions:         1,
		aws.VPCEndpoint:         1,
		aws.SecurityGroup:       2,
		aws.EC2Instance:         1,
		aws.Volume:              1,
		aws.NetworkInterface:    2,
		aws.ClassicLoadBalancer: 1,
		aws.LoadBalancer:        1,
		aws.TargetGroup:         1,
		aws.HostedZone:          2,
		aws.DNSRecord:           1,
		aws.Role:                8,
		aws.InstanceProfile:     1,
		aws.OIDCProvider:        1,
		aws.OIDCDocument:        1,
		aws.Bucket:              1,
	}))
	g.Expect(client.CheckLeaks(ctx, cluster, recorded, 0).With(aws.Leaked)).To(HaveLen(len(recorded.Resources)))

	// moto keeps network interfaces after their instance or NAT gateway, and then cannot delete their subnet.
	owner := aws.Cluster{InfraID: cluster.InfraID, Name: cluster.Name, BaseDomain: cluster.BaseDomain}
	g.Expect(Demolish(ctx, client, owner, []aws.Kind{aws.EC2Instance, aws.NATGateway})).To(Succeed())
	for _, r := range recorded.Of(aws.NetworkInterface) {
		request(ctx, shared, client.EC2.DeleteNetworkInterface,
			&ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: &r.ID})
	}
	g.Expect(shared.err).NotTo(HaveOccurred())
	g.Expect(Demolish(ctx, client, owner, slices.Concat(NetworkKinds, AddressKinds, IdentityKinds))).To(Succeed())
	g.Expect(client.CheckLeaks(ctx, cluster, recorded, 0).Leaks()).To(ConsistOf(HavePrefix(
		"control-plane load balancer"), HavePrefix("control-plane target group"), HavePrefix("OIDC document")))

	g.Expect(remove(ctx, client, recorded.Of(aws.LoadBalancer)[0], nil)).To(Succeed())
	g.Expect(remove(ctx, client, recorded.Of(aws.TargetGroup)[0], nil)).To(Succeed())
	g.Expect(client.S3.DeleteObject(ctx,
		&s3.DeleteObjectInput{Bucket: &name, Key: &recorded.Of(aws.OIDCDocument)[0].ID})).
		Error().
		NotTo(HaveOccurred())
	g.Expect(client.CheckLeaks(ctx, cluster, recorded, 0).Err()).To(Succeed())
	g.Expect(client.Instances(ctx, []string{name}, nil)).
		To(ConsistOf(HaveField("ReasonCode", "Client.UserInitiatedShutdown")))

	others := slices.DeleteFunc(bystander.Resources,
		func(r aws.Resource) bool { return r.Kind == aws.LoadBalancer || r.Kind == aws.TargetGroup })
	g.Expect(client.Inventory(ctx, management.Cluster).Resources).To(ContainElements(others))
}

// populate makes what the CLI makes, and then what a cluster's controllers would.
func populate(t *testing.T, client *aws.Client, id, shared string, management *Infrastructure) *Infrastructure {
	g, ctx := NewWithT(t), t.Context()
	infra := &Infrastructure{Zone: "us-east-1a", Cluster: aws.Cluster{
		InfraID: id, Name: id, BaseDomain: shared + ".example.com", OIDCBucket: shared, OIDCRegion: "us-east-1",
	}}
	g.Expect(infra.Create(ctx, client)).To(Succeed())
	b := &builder{Infrastructure: infra, client: client}
	request(ctx, b, client.EC2.RunInstances, &ec2.RunInstancesInput{
		ImageId: new("ami-12c6146b"), MinCount: new(int32(1)), MaxCount: new(int32(1)), SubnetId: &infra.PrivateSubnet,
		TagSpecifications: b.tags(ec2types.ResourceTypeInstance, "worker"),
	})
	request(ctx, b, client.ELB.CreateLoadBalancer, &elb.CreateLoadBalancerInput{
		LoadBalancerName: &id, Subnets: []string{infra.PrivateSubnet},
		Listeners: []elbtypes.Listener{{Protocol: new("TCP"), LoadBalancerPort: 443, InstancePort: new(int32(443))}},
	})
	request(ctx, b, client.Route53.ChangeResourceRecordSets, &route53.ChangeResourceRecordSetsInput{
		HostedZoneId: &infra.PublicZone, ChangeBatch: &route53types.ChangeBatch{Changes: []route53types.Change{{
			Action: route53types.ChangeActionCreate, ResourceRecordSet: &route53types.ResourceRecordSet{
				Name: new(aws.IngressRecordName(id, infra.BaseDomain)), Type: route53types.RRTypeA, TTL: new(int64(30)),
				ResourceRecords: []route53types.ResourceRecord{{Value: new("192.0.2.1")}},
			},
		}}},
	})
	request(ctx, b, client.S3.PutObject,
		&s3.PutObjectInput{Bucket: &shared, Key: new(id + "/openid/v1/jwks"), Body: strings.NewReader("{}")})
	request(ctx, b, client.S3.CreateBucket, &s3.CreateBucketInput{Bucket: new(aws.RegistryBucketPrefix(id) + "abc")})
	if management != nil {
		balancers := request(ctx, b, client.ELBv2.CreateLoadBalancer, &elbv2.CreateLoadBalancerInput{
			Name:    new(id + "-api"),
			Type:    elbv2types.LoadBalancerTypeEnumNetwork,
			Subnets: []string{management.PrivateSubnet},
		}).LoadBalancers
		groups := request(ctx, b, client.ELBv2.CreateTargetGroup, &elbv2.CreateTargetGroupInput{
			Name:     new(id + "-api"),
			Protocol: elbv2types.ProtocolEnumTcp,
			Port:     new(int32(6443)),
			VpcId:    &management.VPC,
		}).TargetGroups
		g.Expect(b.err).NotTo(HaveOccurred())
		request(ctx, b, client.ELBv2.CreateListener, &elbv2.CreateListenerInput{
			LoadBalancerArn: balancers[0].LoadBalancerArn,
			Protocol:        elbv2types.ProtocolEnumTcp,
			Port:            new(int32(6443)),
			DefaultActions: []elbv2types.Action{
				{Type: elbv2types.ActionTypeEnumForward, TargetGroupArn: groups[0].TargetGroupArn},
			},
		})
		infra.LoadBalancerHosts = []string{*balancers[0].DNSName}
	}
	g.Expect(b.err).NotTo(HaveOccurred())
	return infra
}
