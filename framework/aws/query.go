package aws

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go"
)

// notFound holds the errors that prove a resource of each kind absent; EC2 spells some in two ways. Any other error
// proves nothing.
var notFound = map[Kind][]string{
	VPC:                 {"InvalidVpcID.NotFound"},
	Subnet:              {"InvalidSubnetID.NotFound"},
	InternetGateway:     {"InvalidInternetGatewayID.NotFound"},
	NATGateway:          {"NatGatewayNotFound", "InvalidNatGatewayID.NotFound"},
	ElasticIP:           {"InvalidAllocationID.NotFound"},
	RouteTable:          {"InvalidRouteTableID.NotFound"},
	DHCPOptions:         {"InvalidDhcpOptionID.NotFound", "InvalidDhcpOptionsID.NotFound"},
	VPCEndpoint:         {"InvalidVpcEndpointId.NotFound"},
	SecurityGroup:       {"InvalidGroup.NotFound"},
	EC2Instance:         {"InvalidInstanceID.NotFound"},
	Volume:              {"InvalidVolume.NotFound"},
	NetworkInterface:    {"InvalidNetworkInterfaceID.NotFound"},
	ClassicLoadBalancer: {"LoadBalancerNotFound"},
	LoadBalancer:        {"LoadBalancerNotFound"},
	TargetGroup:         {"TargetGroupNotFound"},
	HostedZone:          {"NoSuchHostedZone"},
	DNSRecord:           {"NoSuchHostedZone"},
	Role:                {"NoSuchEntity"},
	InstanceProfile:     {"NoSuchEntity"},
	OIDCProvider:        {"NoSuchEntity"},
	OIDCDocument:        {"NoSuchBucket"},
	Bucket:              {"NoSuchBucket"},
}

// NotFoundCode returns the error code with which AWS says that a resource of this kind does not exist.
func NotFoundCode(kind Kind) string { return notFound[kind][0] }

// IsNotFound reports whether err says that a resource of this kind does not exist.
func IsNotFound(kind Kind, err error) bool {
	return slices.ContainsFunc(notFound[kind],
		func(code string) bool { return strings.EqualFold(code, ErrorCode(err)) })
}

// ErrorCode returns AWS's code for an error, or "" if AWS did not answer.
func ErrorCode(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return api.ErrorCode()
	}
	return ""
}

// Cause gives an error without its request ID, so that equal failures read the same.
func Cause(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return fmt.Sprintf("%s: %s", api.ErrorCode(), api.ErrorMessage())
	}
	return err.Error()
}

type paginator[Page, Options any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*Options)) (*Page, error)
}

// eachPage reads a list to its end. An empty page is not the end.
func eachPage[Page, Options any](ctx context.Context, pages paginator[Page, Options], visit func(*Page)) error {
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		visit(page)
	}
	return nil
}

func text(s *string) string { return awssdk.ToString(s) }
