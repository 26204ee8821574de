package awsapi

import (
	"encoding/xml"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

// A zone is private if it uses a VPC. A record's ID is its name, and it is part of its zone.
var route53Routes = map[string]route{
	"POST /2013-04-01/hostedzone":            {"CreateHostedZone", createZone},
	"GET /2013-04-01/hostedzonesbyvpc":       {"ListHostedZonesByVPC", zonesByVPC},
	"GET /2013-04-01/hostedzonesbyname":      {"ListHostedZonesByName", zonesByName},
	"GET /2013-04-01/hostedzone/{id}/rrset":  {"ListResourceRecordSets", listRecords},
	"POST /2013-04-01/hostedzone/{id}/rrset": {"ChangeResourceRecordSets", deleteRecords},
	"GET /2013-04-01/hostedzone/{id}": {"GetHostedZone", func(c call) ([]element, error) {
		_, err := c.one(aws.HostedZone, c.request.PathValue("id"))
		return nil, err
	}},
	"DELETE /2013-04-01/hostedzone/{id}": {"DeleteHostedZone", func(c call) ([]element, error) {
		return nil, c.remove(aws.HostedZone, c.request.PathValue("id"))
	}},
}

func createZone(c call) ([]element, error) {
	var input struct {
		Name string
		VPC  string `xml:"VPC>VPCId"`
	}
	if err := xml.NewDecoder(c.request.Body).Decode(&input); err != nil {
		return nil, err
	}
	zone, err := c.create(Resource{Kind: aws.HostedZone, Name: strings.TrimSuffix(input.Name, "."), VPC: input.VPC})
	if err != nil {
		return nil, err
	}
	return []element{zoneElement(zone)}, nil
}

func zoneElement(zone *Resource) element {
	private := "false"
	if zone.VPC != "" {
		private = "true"
	}
	return group("HostedZone", field("Id", "/hostedzone/"+zone.ID), field("Name", zone.Name+"."),
		group("Config", field("PrivateZone", private)))
}

func zonesByVPC(c call) ([]element, error) {
	zones, next := c.page(c.where(aws.HostedZone, func(r *Resource) bool { return r.VPC == c.form.Get("vpcid") }),
		c.form.Get("nexttoken"))
	summaries := each(zones, func(r *Resource) element {
		return group("HostedZoneSummary", field("HostedZoneId", r.ID), field("Name", r.Name+"."))
	})
	return []element{group("HostedZoneSummaries", summaries...), field("NextToken", next)}, nil
}

func zonesByName(c call) ([]element, error) {
	name := strings.TrimSuffix(c.form.Get("dnsname"), ".")
	zones, next := c.page(c.where(aws.HostedZone, func(r *Resource) bool { return r.Name == name }),
		c.form.Get("hostedzoneid"))
	answer := []element{group("HostedZones", each(zones, zoneElement)...)}
	if next != "" {
		answer = append(answer, field("IsTruncated", "true"), field("NextDNSName", name+"."),
			field("NextHostedZoneId", next))
	}
	return answer, nil
}

// listRecords starts at a name, as Route 53 does, so its answer also holds other clusters' records.
func listRecords(c call) ([]element, error) {
	zone, err := c.one(aws.HostedZone, c.request.PathValue("id"))
	if err != nil {
		return nil, err
	}
	records := c.where(aws.DNSRecord,
		func(r *Resource) bool { return r.PartOf == zone.ID && r.ID >= recordID(c.form.Get("name")) })
	return []element{group("ResourceRecordSets", each(records, func(r *Resource) element {
		return group("ResourceRecordSet", field("Name", strings.ReplaceAll(r.ID, "*", `\052`)+"."), field("Type", "A"))
	})...)}, nil
}

func deleteRecords(c call) ([]element, error) {
	var input struct {
		Changes []struct {
			Action string
			Name   string `xml:"ResourceRecordSet>Name"`
		} `xml:"ChangeBatch>Changes>Change"`
	}
	if err := xml.NewDecoder(c.request.Body).Decode(&input); err != nil {
		return nil, err
	}
	for _, change := range input.Changes {
		if change.Action != "DELETE" {
			return nil, &apiError{"InvalidInput", "The lab does not serve " + change.Action}
		}
		if err := c.remove(aws.DNSRecord, recordID(change.Name)); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func recordID(name string) string {
	return strings.TrimSuffix(strings.ReplaceAll(name, `\052`, "*"), ".")
}
