package aws

import (
	"context"
	"fmt"
	"slices"
	"strings"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
)

// Elastic Load Balancing has no filters, so each list is read whole and matched here.

func (s *search) classicLoadBalancers(ctx context.Context) error {
	pages := elb.NewDescribeLoadBalancersPaginator(s.ELB, &elb.DescribeLoadBalancersInput{})
	return eachPage(ctx, pages, func(page *elb.DescribeLoadBalancersOutput) {
		for _, v := range page.LoadBalancerDescriptions {
			s.addLoadBalancer(Resource{Kind: ClassicLoadBalancer, ID: text(v.LoadBalancerName), Name: text(v.DNSName)},
				text(v.VPCId))
		}
	})
}

func (s *search) loadBalancers(ctx context.Context) error {
	pages := elbv2.NewDescribeLoadBalancersPaginator(s.ELBv2, &elbv2.DescribeLoadBalancersInput{})
	return eachPage(ctx, pages, func(page *elbv2.DescribeLoadBalancersOutput) {
		for _, v := range page.LoadBalancers {
			s.addLoadBalancer(Resource{Kind: LoadBalancer, ID: text(v.LoadBalancerArn), Name: text(v.DNSName)},
				text(v.VpcId))
		}
	})
}

func (s *search) addLoadBalancer(r Resource, vpc string) {
	r.ControlPlane = slices.ContainsFunc(s.cluster.LoadBalancerHosts,
		func(host string) bool { return strings.EqualFold(host, r.Name) })
	if r.ControlPlane || slices.Contains(s.vpcs, vpc) {
		s.found.Add(r)
	}
}

// unmatchedHosts keeps a load balancer that these credentials cannot see from passing for gone.
func (s *search) unmatchedHosts() error {
	for _, host := range s.cluster.LoadBalancerHosts {
		if !slices.ContainsFunc(s.found.Resources,
			func(r Resource) bool { return r.ControlPlane && strings.EqualFold(host, r.Name) }) {
			return fmt.Errorf("none in region %s of this account is called %s", s.options.Region, host)
		}
	}
	return nil
}

func (s *search) targetGroups(ctx context.Context) error {
	controlPlane := func(arn string) bool {
		return slices.ContainsFunc(s.found.Resources, func(r Resource) bool { return r.ControlPlane && r.ID == arn })
	}
	pages := elbv2.NewDescribeTargetGroupsPaginator(s.ELBv2, &elbv2.DescribeTargetGroupsInput{})
	return eachPage(ctx, pages, func(page *elbv2.DescribeTargetGroupsOutput) {
		for _, v := range page.TargetGroups {
			r := Resource{Kind: TargetGroup, ID: text(v.TargetGroupArn), Name: text(v.TargetGroupName)}
			r.ControlPlane = slices.ContainsFunc(v.LoadBalancerArns, controlPlane)
			if r.ControlPlane || slices.Contains(s.vpcs, text(v.VpcId)) {
				s.found.Add(r)
			}
		}
	})
}
