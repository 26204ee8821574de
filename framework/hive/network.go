package hive

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	hivev1 "github.com/openshift/hive/apis/hive/v1"
	"k8s.io/utils/ptr"
)

const machineRoleLabel = "machine.openshift.io/cluster-api-machine-role"

// joinNetwork puts a pool where a spoke's Machines are. Left to itself, Hive looks for the network by the names that
// the installer gives one, and finds none if the spoke was installed into an existing network.
func joinNetwork(pool *hivev1.MachinePool, infraID string, machines []machinev1.Machine) error {
	var workers, masters []machinev1.Machine
	for _, machine := range machines {
		switch {
		case machine.Spec.ProviderSpec.Value == nil:
		case machine.Labels[machineRoleLabel] == "master":
			masters = append(masters, machine)
		default:
			workers = append(workers, machine)
		}
	}
	switch p := pool.Spec.Platform; {
	case p.AWS != nil:
		specs, err := providerSpecs[machinev1.AWSMachineProviderConfig](slices.Concat(workers, masters))
		if err == nil {
			p.AWS.Subnets, err = subnetsIn(p.AWS.Zones, infraID, specs)
		}
		return err
	case p.Azure != nil:
		// The control plane has a subnet of its own.
		specs, err := providerSpecs[machinev1.AzureMachineProviderSpec](workers)
		if len(specs) > 0 && specs[0].Vnet != "" {
			p.Azure.NetworkResourceGroupName = specs[0].NetworkResourceGroup
			p.Azure.VirtualNetwork, p.Azure.ComputeSubnet = specs[0].Vnet, specs[0].Subnet
			if specs[0].PublicLoadBalancer == "" {
				p.Azure.OutboundType = "UserDefinedRouting"
			}
		}
		return err
	default:
		// Hive reads the network from a MachineSet, but not the project that shares it.
		specs, err := providerSpecs[machinev1.GCPMachineProviderSpec](slices.Concat(workers, masters))
		if len(specs) > 0 && len(specs[0].NetworkInterfaces) > 0 {
			p.GCP.NetworkProjectID = specs[0].NetworkInterfaces[0].ProjectID
		}
		return err
	}
}

func providerSpecs[Spec any](machines []machinev1.Machine) ([]Spec, error) {
	specs := make([]Spec, len(machines))
	for i, machine := range machines {
		if err := json.Unmarshal(machine.Spec.ProviderSpec.Value.Raw, &specs[i]); err != nil {
			return nil, fmt.Errorf("the providerSpec of Machine %s: %w", machine.Name, err)
		}
	}
	return specs, nil
}

// subnetsIn gives one private subnet for each zone, or none where Hive finds them by name. It takes nothing between.
func subnetsIn(zones []string, infraID string, machines []machinev1.AWSMachineProviderConfig) ([]string, error) {
	byZone := map[string]string{}
	var existing bool
	for _, machine := range machines {
		zone := machine.Placement.AvailabilityZone
		for _, filter := range machine.Subnet.Filters {
			if slices.Contains(filter.Values, infraID+"-private-"+zone) ||
				slices.Contains(filter.Values, infraID+"-subnet-private-"+zone) {
				return nil, nil
			}
		}
		existing = existing || machine.Subnet.ID != nil || machine.Subnet.Filters != nil
		if !ptr.Deref(machine.PublicIP, false) {
			byZone[zone] = cmp.Or(byZone[zone], ptr.Deref(machine.Subnet.ID, ""))
		}
	}
	if !existing {
		return nil, nil
	}
	subnets := make([]string, len(zones))
	for i, zone := range zones {
		if subnets[i] = byZone[zone]; subnets[i] == "" {
			return nil, fmt.Errorf("it is in an existing VPC, and no Machine in %s names a private subnet by its ID: "+
				"name zones that have one in hive.zones", zone)
		}
	}
	return subnets, nil
}
