package awsapi

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

func ec2Actions() map[string]handler {
	actions := map[string]handler{
		"CreateTags":                    createTags,
		"AttachInternetGateway":         attachGateway,
		"DetachInternetGateway":         detachGateway,
		"DescribeInstanceTypeOfferings": listOfferings,
	}
	for kind, rules := range kinds {
		actions[rules.describe] = func(c call) ([]element, error) { return c.describeEC2(kind) }
		if rules.create != "" {
			actions[rules.create] = func(c call) ([]element, error) { return c.createEC2(kind) }
		}
		if rules.remove != "" {
			actions[rules.remove] = func(c call) ([]element, error) { return nil, c.removeEC2(kind) }
		}
	}
	return actions
}

func (c call) describeEC2(kind aws.Kind) ([]element, error) {
	ids := c.list(kinds[kind].idParameter)
	found, err := c.visible(kind, ids...)
	if err != nil {
		return nil, err
	}
	if found, err = c.filter(found); err != nil {
		return nil, err
	}
	var next string
	if len(ids) == 0 && kind != aws.ElasticIP {
		found, next = c.page(found, c.form.Get("NextToken"))
	}
	items := each(found, func(r *Resource) element {
		item := group("item", c.ec2Fields(r)...)
		if kind == aws.EC2Instance {
			return group("item", group("instancesSet", item))
		}
		return item
	})
	return []element{group(kinds[kind].set, items...), field("nextToken", next)}, nil
}

func (c call) filter(found []*Resource) ([]*Resource, error) {
	for i := 1; c.form.Has(fmt.Sprintf("Filter.%d.Name", i)) && !c.faults.IgnoreFilters; i++ {
		name, values := c.form.Get(fmt.Sprintf("Filter.%d.Name", i)), c.list(fmt.Sprintf("Filter.%d.Value", i))
		var valueOf func(*Resource) string
		switch key, isTag := strings.CutPrefix(name, "tag:"); {
		case isTag:
			valueOf = func(r *Resource) string { return r.Tags[key] }
		case name == "vpc-id":
			valueOf = func(r *Resource) string { return r.VPC }
		case name == "instance-id":
			valueOf = func(r *Resource) string { return r.ID }
		default:
			return nil, &apiError{"InvalidParameterValue", fmt.Sprintf("The filter '%s' is invalid", name)}
		}
		found = slices.DeleteFunc(found, func(r *Resource) bool { return !slices.Contains(values, valueOf(r)) })
	}
	return found, nil
}

func (c call) ec2Fields(r *Resource) []element {
	var tags []element
	for _, key := range slices.Sorted(maps.Keys(r.Tags)) {
		tags = append(tags, group("item", field("key", key), field("value", r.Tags[key])))
	}
	id, state := kinds[r.Kind].idParameter, c.state(r, c.asOf)
	fields := []element{field(strings.ToLower(id[:1])+id[1:], r.ID), field("vpcId", r.VPC), group("tagSet", tags...)}
	if r.Kind != aws.EC2Instance {
		return append(fields, field("state", state))
	}
	volumes := each(c.where(aws.Volume, func(v *Resource) bool { return v.PartOf == r.ID }), func(v *Resource) element {
		return group("item", group("ebs", field("volumeId", v.ID)))
	})
	fields = append(fields, group("instanceState", field("name", state)), group("blockDeviceMapping", volumes...),
		field("launchTime", r.created.UTC().Format(time.RFC3339)))
	if !r.deleting.IsZero() && !r.deleting.After(c.asOf) {
		fields = append(fields, group("stateReason", field("code", r.Reason), field("message", r.Reason)))
	}
	return fields
}

func (c call) createEC2(kind aws.Kind) ([]element, error) {
	r := Resource{Kind: kind, Tags: c.tags("TagSpecification.1.Tag")}
	for _, needed := range []aws.Kind{aws.VPC, aws.Subnet, aws.ElasticIP} {
		id := c.form.Get(kinds[needed].idParameter)
		if id == "" {
			continue
		}
		used, err := c.one(needed, id)
		if err != nil {
			return nil, err
		}
		r.Uses = append(r.Uses, id)
		switch needed {
		case aws.VPC:
			r.VPC = id
		case aws.Subnet:
			r.VPC = used.VPC
		}
	}
	created, err := c.create(r)
	if err != nil {
		return nil, err
	}
	c.asOf = time.Now()
	if kinds[kind].element == "" {
		return c.ec2Fields(created), nil
	}
	return []element{group(kinds[kind].element, c.ec2Fields(created)...)}, nil
}

func (c call) removeEC2(kind aws.Kind) error {
	ids := c.list(kinds[kind].idParameter)
	found, err := c.visible(kind, ids...)
	if err != nil || len(ids) == 0 {
		return err
	}
	for _, r := range found {
		if r.PartOf != "" {
			return &apiError{"CannotDelete", fmt.Sprintf("The %s '%s' goes with '%s'", kind, r.ID, r.PartOf)}
		}
		if kind == aws.InternetGateway && r.VPC != "" {
			return &apiError{"DependencyViolation", fmt.Sprintf(
				"The internetGateway '%s' has dependencies and cannot be deleted.", r.ID)}
		}
	}
	return c.remove(kind, ids...)
}

func (c call) tags(prefix string) map[string]string {
	tags := map[string]string{}
	for i := 1; c.form.Has(fmt.Sprintf("%s.%d.Key", prefix, i)); i++ {
		tags[c.form.Get(fmt.Sprintf("%s.%d.Key", prefix, i))] = c.form.Get(fmt.Sprintf("%s.%d.Value", prefix, i))
	}
	return tags
}

func createTags(c call) ([]element, error) {
	for _, r := range c.resources {
		if slices.Contains(c.list("ResourceId"), r.ID) {
			// A new map, because copies of the resource share the old one.
			tags := map[string]string{}
			maps.Copy(tags, r.Tags)
			maps.Copy(tags, c.tags("Tag"))
			r.Tags = tags
		}
	}
	return nil, nil
}

// listOfferings has every instance type in each zone.
func listOfferings(c call) ([]element, error) {
	var items []element
	for _, letter := range cmp.Or(c.behaviour.Zones, "abcdef") {
		items = append(items, group("item", field("location", c.Region()+string(letter))))
	}
	return []element{group("instanceTypeOfferingSet", items...)}, nil
}

func attachGateway(c call) ([]element, error) {
	gateway, err := c.one(aws.InternetGateway, c.form.Get("InternetGatewayId"))
	if err != nil {
		return nil, err
	}
	vpc, err := c.one(aws.VPC, c.form.Get("VpcId"))
	if err != nil {
		return nil, err
	}
	gateway.VPC = vpc.ID
	return nil, nil
}

func detachGateway(c call) ([]element, error) {
	gateway, err := c.one(aws.InternetGateway, c.form.Get("InternetGatewayId"))
	if err != nil {
		return nil, err
	}
	if gateway.VPC != c.form.Get("VpcId") {
		return nil,
			&apiError{"Gateway.NotAttached", fmt.Sprintf("resource %s is not attached to that network", gateway.ID)}
	}
	if len(c.where(aws.NATGateway,
		func(nat *Resource) bool { return nat.VPC == gateway.VPC && nat.exists(time.Now()) })) > 0 {
		return nil,
			&apiError{"DependencyViolation", fmt.Sprintf("Network %s has some mapped public address(es).", gateway.VPC)}
	}
	gateway.VPC = ""
	return nil, nil
}
