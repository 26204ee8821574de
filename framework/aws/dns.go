package aws

import (
	"context"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// IngressRecordName is the wildcard that a cluster's ingress operator writes to the base domain's zone.
func IngressRecordName(name, baseDomain string) string { return "*.apps." + name + "." + baseDomain }

// privateZones goes by VPC, because zones carry the cluster's tag only from 5.0.
func (s *search) privateZones(ctx context.Context) error {
	for _, vpc := range s.vpcs {
		input := &route53.ListHostedZonesByVPCInput{VPCId: &vpc, VPCRegion: types.VPCRegion(s.options.Region)}
		for more := true; more; more = text(input.NextToken) != "" {
			page, err := s.Route53.ListHostedZonesByVPC(ctx, input)
			if err != nil {
				return err
			}
			for _, zone := range page.HostedZoneSummaries {
				if zone.Owner == nil || text(zone.Owner.OwningService) == "" {
					s.found.Add(Resource{
						Kind: HostedZone,
						ID:   path.Base(text(zone.HostedZoneId)),
						Name: dnsName(text(zone.Name)),
					})
				}
			}
			input.NextToken = page.NextToken
		}
	}
	return nil
}

func (s *search) ingressRecord(ctx context.Context) error {
	zones, err := s.PublicZones(ctx, s.cluster.BaseDomain)
	if err != nil {
		return err
	}
	for _, zone := range zones {
		record := Resource{
			Kind:   DNSRecord,
			ID:     dnsName(IngressRecordName(s.cluster.Name, s.cluster.BaseDomain)),
			Parent: zone,
		}
		sets, err := s.RecordSets(ctx, record)
		if err != nil {
			return err
		}
		if len(sets) > 0 {
			s.found.Add(record)
		}
	}
	return nil
}

// PublicZones returns the IDs of the public zones for a domain.
func (c *Client) PublicZones(ctx context.Context, domain string) ([]string, error) {
	var ids []string
	domain = dnsName(domain)
	// The list is sorted by name and starts at ours, so it is read only while the name stays the same.
	input := &route53.ListHostedZonesByNameInput{DNSName: &domain}
	for dnsName(text(input.DNSName)) == domain && domain != "" {
		page, err := c.Route53.ListHostedZonesByName(ctx, input)
		if err != nil {
			return nil, err
		}
		for _, zone := range page.HostedZones {
			if dnsName(text(zone.Name)) == domain && (zone.Config == nil || !zone.Config.PrivateZone) {
				ids = append(ids, path.Base(text(zone.Id)))
			}
		}
		input = &route53.ListHostedZonesByNameInput{DNSName: page.NextDNSName, HostedZoneId: page.NextHostedZoneId}
	}
	return ids, nil
}

// RecordSets returns what a zone holds under a DNS record's name.
func (c *Client) RecordSets(ctx context.Context, record Resource) ([]types.ResourceRecordSet, error) {
	var sets []types.ResourceRecordSet
	input := &route53.ListResourceRecordSetsInput{HostedZoneId: &record.Parent, StartRecordName: &record.ID}
	for dnsName(text(input.StartRecordName)) == record.ID {
		page, err := c.Route53.ListResourceRecordSets(ctx, input)
		if err != nil {
			return nil, err
		}
		for _, set := range page.ResourceRecordSets {
			if dnsName(text(set.Name)) == record.ID {
				sets = append(sets, set)
			}
		}
		input.StartRecordName = page.NextRecordName
		input.StartRecordType = page.NextRecordType
		input.StartRecordIdentifier = page.NextRecordIdentifier
	}
	return sets, nil
}

// dnsName undoes Route 53's spelling: a final dot, and an octal escape for the asterisk.
func dnsName(name string) string {
	return strings.ToLower(strings.TrimSuffix(strings.ReplaceAll(name, `\052`, "*"), "."))
}
