package aws

import (
	"context"
	"slices"
	"strings"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// Presence is what one query says of a resource.
type Presence string

// A failed query is Unknown, never Gone.
const (
	Gone    Presence = "gone"
	Present Presence = "present"
	// Leaked is Present at the end of a leak check.
	Leaked  Presence = "leaked"
	Unknown Presence = "unknown"
)

// Status is a resource with its presence.
type Status struct {
	Resource
	Presence Presence `json:"presence"`
	// Detail is AWS's state for the resource, or why the query failed.
	Detail string `json:"detail,omitempty"`
}

func (s Status) String() string {
	if s.Detail == "" {
		return s.Resource.String()
	}
	return s.Resource.String() + ": " + s.Detail
}

// Status asks for one resource by its ID. An empty search by tag would prove nothing.
func (c *Client) Status(ctx context.Context, r Resource) Status {
	state, exists, err := c.lookUp(ctx, r)
	switch {
	case err != nil && !IsNotFound(r.Kind, err):
		return Status{r, Unknown, Cause(err)}
	case !exists || terminal(r.Kind, state):
		return Status{r, Gone, state}
	}
	return Status{r, Present, state}
}

// terminal reports whether EC2 only lists a resource for the record.
func terminal(kind Kind, state string) bool {
	state = strings.ToLower(state)
	return state == "deleted" || state == "terminated" || kind == NATGateway && state == "failed"
}

func (c *Client) lookUp(ctx context.Context, r Resource) (state string, exists bool, err error) {
	id := []string{r.ID}
	switch r.Kind {
	case ClassicLoadBalancer:
		_, err = c.ELB.DescribeLoadBalancers(ctx, &elb.DescribeLoadBalancersInput{LoadBalancerNames: id})
	case LoadBalancer:
		_, err = c.ELBv2.DescribeLoadBalancers(ctx, &elbv2.DescribeLoadBalancersInput{LoadBalancerArns: id})
	case TargetGroup:
		_, err = c.ELBv2.DescribeTargetGroups(ctx, &elbv2.DescribeTargetGroupsInput{TargetGroupArns: id})
	case HostedZone:
		_, err = c.Route53.GetHostedZone(ctx, &route53.GetHostedZoneInput{Id: &r.ID})
	case Role:
		_, err = c.IAM.GetRole(ctx, &iam.GetRoleInput{RoleName: &r.ID})
	case InstanceProfile:
		_, err = c.IAM.GetInstanceProfile(ctx, &iam.GetInstanceProfileInput{InstanceProfileName: &r.ID})
	case OIDCProvider:
		_, err = c.IAM.GetOpenIDConnectProvider(ctx,
			&iam.GetOpenIDConnectProviderInput{OpenIDConnectProviderArn: &r.ID})
	case Bucket:
		_, err = c.s3In(r.Region).ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &r.ID, MaxKeys: awssdk.Int32(1)})
	case DNSRecord:
		sets, err := c.RecordSets(ctx, r)
		return "", len(sets) > 0, err
	case OIDCDocument:
		keys, err := c.objectKeys(ctx, r.Parent, r.Region, r.ID)
		return "", slices.Contains(keys, r.ID), err
	default:
		items, err := c.describeEC2(ctx, r.Kind, id, nil)
		if i := slices.IndexFunc(items, func(item ec2Item) bool { return item.id == r.ID }); i >= 0 {
			return items[i].state, true, err
		}
		return "", false, err
	}
	return "", err == nil, err
}
