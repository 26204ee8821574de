package machineapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
)

// ProviderSpec has the size and zone of a Machine, under the names that AWS, Azure and GCP give them.
type ProviderSpec struct {
	InstanceType string `json:"instanceType,omitempty"`
	VMSize       string `json:"vmSize,omitempty"`
	MachineType  string `json:"machineType,omitempty"`
	Zone         string `json:"zone,omitempty"`
	Placement    struct {
		AvailabilityZone string `json:"availabilityZone,omitempty"`
	} `json:"placement,omitzero"`
}

// Type is the instance type on any platform.
func (s ProviderSpec) Type() string { return cmp.Or(s.InstanceType, s.VMSize, s.MachineType) }

// ZoneName is the zone on any platform.
func (s ProviderSpec) ZoneName() string { return cmp.Or(s.Placement.AvailabilityZone, s.Zone) }

func readProviderSpec(machine *machinev1.Machine) (spec ProviderSpec, err error) {
	if machine.Spec.ProviderSpec.Value == nil {
		return spec, errors.New("the Machine has no providerSpec")
	}
	if err := json.Unmarshal(machine.Spec.ProviderSpec.Value.Raw, &spec); err != nil {
		return spec, err
	}
	if _, sold := facts.Shapes[spec.Type()]; !sold {
		return spec, fmt.Errorf("the instance type %q does not exist", spec.Type())
	}
	return spec, nil
}

// Cloud gives Machines their instances. Both calls may be repeated for one Machine.
type Cloud interface {
	Launch(context.Context, *machinev1.Machine, ProviderSpec) (providerID string, err error)
	Terminate(context.Context, *machinev1.Machine) error
}

// QuotaCloud only counts instances.
type QuotaCloud struct {
	Name    string
	Quota   int
	running map[types.UID]bool
}

// Launch implements Cloud.
func (c *QuotaCloud) Launch(_ context.Context, machine *machinev1.Machine, spec ProviderSpec) (string, error) {
	if !c.running[machine.UID] && len(c.running) >= c.Quota {
		return "", fmt.Errorf("the quota of %d instances is used up", c.Quota)
	}
	if c.running == nil {
		c.running = map[types.UID]bool{}
	}
	c.running[machine.UID] = true
	return fmt.Sprintf("%s:///%s/%s", c.Name, spec.ZoneName(), machine.UID), nil
}

// Terminate implements Cloud.
func (c *QuotaCloud) Terminate(_ context.Context, machine *machinev1.Machine) error {
	delete(c.running, machine.UID)
	return nil
}
