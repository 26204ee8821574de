package aws_test

import (
	"net/http/httptest"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
)

const (
	region   = "us-east-1"
	patience = 100 * time.Millisecond
)

func TestMain(m *testing.M) {
	if err := os.Setenv("AWS_EC2_METADATA_DISABLED", "true"); err != nil {
		panic(err)
	}
	m.Run()
}

// account is an endpoint that pages and throttles, with what all of a hub's clusters share.
type account struct {
	*WithT
	*awsapi.Account
	client    *aws.Client
	vpc, zone string
}

func newAccount(t *testing.T, behaviour awsapi.Behaviour) *account {
	behaviour.Region, behaviour.PageSize, behaviour.ThrottleEvery = region, 1, 7
	a := &account{WithT: NewWithT(t), Account: awsapi.New(behaviour)}
	server := httptest.NewServer(a.Handler())
	t.Cleanup(server.Close)
	var err error
	a.client, err = aws.New(t.Context(), aws.Options{Region: region, Endpoint: server.URL, Poll: time.Millisecond})
	a.Expect(err).NotTo(HaveOccurred())
	a.vpc = a.add(awsapi.Resource{Kind: aws.VPC}).ID
	a.zone = a.add(awsapi.Resource{Kind: aws.HostedZone, Name: "example.com"}).ID
	a.add(awsapi.Resource{Kind: aws.Bucket, ID: "oidc"})
	return a
}

func (a *account) add(r awsapi.Resource) awsapi.Resource {
	created, err := a.Create(r)
	a.Expect(err).NotTo(HaveOccurred())
	return created
}

// addCluster makes at least one resource of every kind, and returns them with the VPC last.
func (a *account) addCluster(id string) (aws.Cluster, []awsapi.Resource) {
	before := len(a.Resources())
	tags := map[string]string{aws.OwnerTag(id): aws.Owned}
	vpc := a.add(awsapi.Resource{Kind: aws.VPC, Tags: tags}).ID
	for _, kind := range []aws.Kind{aws.ElasticIP, aws.DHCPOptions, aws.Volume, aws.InternetGateway} {
		a.add(awsapi.Resource{Kind: kind, Tags: tags})
	}
	for _, kind := range []aws.Kind{
		aws.Subnet, aws.Subnet, aws.NATGateway, aws.RouteTable, aws.VPCEndpoint, aws.EC2Instance, aws.EC2Instance,
	} {
		a.add(awsapi.Resource{Kind: kind, VPC: vpc, Tags: tags})
	}
	for _, kind := range []aws.Kind{
		aws.SecurityGroup, aws.LoadBalancer, aws.TargetGroup, aws.HostedZone, aws.HostedZone,
	} {
		a.add(awsapi.Resource{Kind: kind, VPC: vpc, Name: id + "-guest"})
	}
	a.add(awsapi.Resource{Kind: aws.ClassicLoadBalancer, VPC: vpc, ID: id + "-router"})
	api := a.add(awsapi.Resource{Kind: aws.LoadBalancer, VPC: a.vpc, Name: id + "-api"})
	a.add(awsapi.Resource{Kind: aws.TargetGroup, VPC: a.vpc, Name: id + "-api", PartOf: api.ID})
	a.add(awsapi.Resource{Kind: aws.DNSRecord, ID: aws.IngressRecordName(id, "example.com"), PartOf: a.zone})
	for _, role := range append(aws.RoleNames(id), id+"-kms-provider") {
		a.add(awsapi.Resource{Kind: aws.Role, ID: role})
	}
	a.add(awsapi.Resource{Kind: aws.InstanceProfile, ID: aws.WorkerProfileName(id)})
	a.add(awsapi.Resource{Kind: aws.OIDCProvider, ID: "arn:aws:iam::1:oidc-provider/oidc.example.com/" + id})
	a.add(awsapi.Resource{Kind: aws.OIDCDocument, ID: id + "/openid/v1/jwks", PartOf: "oidc"})
	a.add(awsapi.Resource{Kind: aws.OIDCDocument, ID: id + "/.well-known/openid-configuration", PartOf: "oidc"})
	a.add(awsapi.Resource{Kind: aws.Bucket, ID: aws.RegistryBucketPrefix(id) + "abc"})
	cluster := aws.Cluster{
		InfraID:           id,
		Name:              id,
		BaseDomain:        "example.com",
		OIDCBucket:        "oidc",
		LoadBalancerHosts: []string{a.DNSName(api)},
	}
	made := a.Resources()[before:]
	return cluster, append(made[1:], made[0])
}

// deleteAll goes on past what a kept resource holds in place.
func (a *account) deleteAll(resources []awsapi.Resource) {
	for _, r := range resources {
		_ = a.Delete(r.Kind, r.ID)
	}
}

func ids[T any](items []T, id func(T) string) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = id(item)
	}
	return all
}

func madeID(r awsapi.Resource) string { return r.ID }
func foundID(r aws.Resource) string   { return r.ID }
func statusID(s aws.Status) string    { return s.ID }
