package awsapi

import (
	"github.com/ocp-repro/ocp-repro/framework/aws"
)

var classicELBActions = map[string]handler{
	"DescribeLoadBalancers": describeELB(aws.ClassicLoadBalancer, "LoadBalancerNames", "LoadBalancerDescriptions", func(
		c call, r *Resource,
	) element {
		return group("member", field("LoadBalancerName", r.ID), field("DNSName", c.DNSName(*r)), field("VPCId", r.VPC))
	}),
	"DeleteLoadBalancer": removeBy(aws.ClassicLoadBalancer, "LoadBalancerName"),
}

var elbActions = map[string]handler{
	"DescribeLoadBalancers": describeELB(aws.LoadBalancer, "LoadBalancerArns", "LoadBalancers", func(
		c call, r *Resource,
	) element {
		return group("member", field("LoadBalancerArn", r.ID), field("LoadBalancerName", r.Name),
			field("DNSName", c.DNSName(*r)), field("VpcId", r.VPC))
	}),
	"DescribeTargetGroups": describeELB(aws.TargetGroup, "TargetGroupArns", "TargetGroups", func(
		_ call, r *Resource,
	) element {
		return group("member", field("TargetGroupArn", r.ID), field("TargetGroupName", r.Name), field("VpcId", r.VPC),
			group("LoadBalancerArns", field("member", r.PartOf)))
	}),
	"DeleteLoadBalancer": removeBy(aws.LoadBalancer, "LoadBalancerArn"),
	"DeleteTargetGroup":  removeBy(aws.TargetGroup, "TargetGroupArn"),
}

func describeELB(kind aws.Kind, idParameter, set string, render func(call, *Resource) element) handler {
	return func(c call) ([]element, error) {
		ids := c.list(idParameter + ".member")
		found, err := c.visible(kind, ids...)
		var next string
		if len(ids) == 0 {
			found, next = c.page(found, c.form.Get("Marker"))
		}
		members := each(found, func(r *Resource) element { return render(c, r) })
		return []element{group(set, members...), field("NextMarker", next)}, err
	}
}

func removeBy(kind aws.Kind, idParameter string) handler {
	return func(c call) ([]element, error) { return nil, c.remove(kind, c.form.Get(idParameter)) }
}
