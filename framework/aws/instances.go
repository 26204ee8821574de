package aws

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// maxFilterValues is EC2's limit for one request.
const maxFilterValues = 200

// Instance is an EC2 instance. EC2 lists a terminated one, and so why it ended, for about an hour.
type Instance struct {
	ID            string            `json:"id"`
	State         string            `json:"state"`
	ReasonCode    string            `json:"reasonCode,omitempty"`
	ReasonMessage string            `json:"reasonMessage,omitempty"`
	Launched      time.Time         `json:"launched"`
	VPC           string            `json:"vpc,omitempty"`
	Volumes       []string          `json:"volumes,omitempty"`
	Tags          map[string]string `json:"tags,omitempty"`
}

// Ended reports whether the instance has stopped or terminated, or is about to.
func (i Instance) Ended() bool { return i.State != "pending" && i.State != "running" }

// OwnedBy reports whether the instance carries a cluster's tag.
func (i Instance) OwnedBy(infraID string) bool { return i.Tags[OwnerTag(infraID)] == Owned }

// InstanceID returns the instance in a provider ID such as aws:///us-east-1a/i-0abc, or "" for another cloud's.
func InstanceID(providerID string) string {
	if id := path.Base(providerID); strings.HasPrefix(providerID, "aws://") && strings.HasPrefix(id, "i-") {
		return id
	}
	return ""
}

// Instances lists the instances that carry one of the clusters' tags or have one of the IDs, terminated ones included.
// An ID that EC2 no longer knows is left out.
func (c *Client) Instances(ctx context.Context, infraIDs, ids []string) ([]Instance, error) {
	var searches [][]types.Filter
	for _, infraID := range infraIDs {
		searches = append(searches, ownedBy(infraID))
	}
	for some := range slices.Chunk(ids, maxFilterValues) {
		searches = append(searches, filter("instance-id", some...))
	}
	var instances []Instance
	for _, search := range searches {
		found, err := c.describeInstances(ctx, nil, search)
		if err != nil {
			return nil, fmt.Errorf("listing EC2 instances: %w", err)
		}
		instances = append(instances, slices.DeleteFunc(found, func(i Instance) bool {
			return !slices.Contains(ids, i.ID) && !slices.ContainsFunc(infraIDs, i.OwnedBy)
		})...)
	}
	slices.SortFunc(instances, func(a, b Instance) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(instances, func(a, b Instance) bool { return a.ID == b.ID }), nil
}

// ParseInstances reads the JSON that `aws ec2 describe-instances` prints.
func ParseInstances(saved []byte) ([]Instance, error) {
	var output struct{ Reservations []types.Reservation }
	if err := json.Unmarshal(saved, &output); err != nil {
		return nil, fmt.Errorf("reading the output of aws ec2 describe-instances: %w", err)
	}
	if output.Reservations == nil {
		return nil, errors.New("not the output of aws ec2 describe-instances: it has no Reservations")
	}
	return instancesOf(output.Reservations), nil
}

// FormatInstances gives what ParseInstances reads.
func FormatInstances(instances []Instance) ([]byte, error) {
	type (
		state  struct{ Name string }
		reason struct{ Code, Message string }
		tag    struct{ Key, Value string }
		saved  struct {
			InstanceID  string `json:"InstanceId"`
			LaunchTime  time.Time
			State       state
			StateReason reason `json:",omitzero"`
			Tags        []tag
		}
		reservation struct{ Instances []saved }
	)
	output := struct{ Reservations []reservation }{[]reservation{}}
	for _, i := range instances {
		one := saved{
			InstanceID:  i.ID,
			LaunchTime:  i.Launched,
			State:       state{i.State},
			StateReason: reason{i.ReasonCode, i.ReasonMessage},
		}
		for _, key := range slices.Sorted(maps.Keys(i.Tags)) {
			one.Tags = append(one.Tags, tag{key, i.Tags[key]})
		}
		output.Reservations = append(output.Reservations, reservation{[]saved{one}})
	}
	return json.MarshalIndent(output, "", "  ")
}

func (c *Client) describeInstances(ctx context.Context, ids []string, filters []types.Filter) ([]Instance, error) {
	var instances []Instance
	pages := ec2.NewDescribeInstancesPaginator(c.EC2, &ec2.DescribeInstancesInput{InstanceIds: ids, Filters: filters})
	err := eachPage(ctx, pages, func(page *ec2.DescribeInstancesOutput) {
		instances = append(instances, instancesOf(page.Reservations)...)
	})
	return instances, err
}

func instancesOf(reservations []types.Reservation) []Instance {
	var instances []Instance
	for _, reservation := range reservations {
		for _, v := range reservation.Instances {
			instance := Instance{
				ID:       text(v.InstanceId),
				Launched: awssdk.ToTime(v.LaunchTime),
				VPC:      text(v.VpcId),
				Tags:     tagMap(v.Tags),
			}
			if v.State != nil {
				instance.State = string(v.State.Name)
			}
			if v.StateReason != nil {
				instance.ReasonCode, instance.ReasonMessage = text(v.StateReason.Code), text(v.StateReason.Message)
			}
			for _, device := range v.BlockDeviceMappings {
				if device.Ebs != nil {
					instance.Volumes = append(instance.Volumes, text(device.Ebs.VolumeId))
				}
			}
			instances = append(instances, instance)
		}
	}
	return instances
}
