package hive

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	hivev1 "github.com/openshift/hive/apis/hive/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ocp-repro/ocp-repro/manifests"
)

func machine(role, format string, args ...any) (m machinev1.Machine) {
	m.Labels = map[string]string{machineRoleLabel: role}
	m.Spec.ProviderSpec.Value = &runtime.RawExtension{Raw: fmt.Appendf(nil, format, args...)}
	return m
}

func joined(platform string, machines ...machinev1.Machine) (*hivev1.MachinePoolPlatform, error) {
	pool := manifests.Load[hivev1.MachinePool]("hive/"+platform+"/machinepool.yaml", "")
	_, zones := workersOf(pool)
	*zones = []string{"a", "b"}
	if err := joinNetwork(pool, "infra", machines); err != nil {
		return nil, err
	}
	return &pool.Spec.Platform, nil
}

func TestAPoolJoinsAnExistingVPC(t *testing.T) {
	g := NewWithT(t)
	in := func(role, zone, rest string) machinev1.Machine {
		return machine(role, `{"placement": {"availabilityZone": %q}, %s}`, zone, rest)
	}
	worker := in("worker", "a", `"subnet": {"id": "subnet-a"}`)
	public := in("worker", "b", `"subnet": {"id": "subnet-public"}, "publicIp": true`)
	g.Expect(joined(aws, in("master", "a", `"subnet": {"id": "subnet-masters"}`), public, worker,
		in("master", "b", `"subnet": {"id": "subnet-b"}`))).
		To(HaveField("AWS.Subnets", HaveExactElements("subnet-a", "subnet-b")))
	g.Expect(joined(aws, worker, public)).Error().To(MatchError(ContainSubstring("no Machine in b names a private")))
	g.Expect(joined(aws, machine("worker", `[]`))).Error().To(MatchError(ContainSubstring("providerSpec")))

	// Hive finds the installer's own subnets by name.
	for _, name := range []string{"infra-private-a", "infra-subnet-private-a"} {
		own := in("worker", "a", `"subnet": {"filters": [{"name": "tag:Name", "values": ["`+name+`"]}]}`)
		g.Expect(joined(aws, own)).To(HaveField("AWS.Subnets", BeEmpty()))
	}
}

func TestAPoolJoinsAnExistingNetworkOnAzureAndGCP(t *testing.T) {
	g := NewWithT(t)
	const vnet = `{"vnet": "shared", "networkResourceGroup": "networks", "subnet": %q, "publicLoadBalancer": "lb"}`
	g.Expect(joined(azure, machine("master", vnet, "masters"), machine("worker", vnet, "workers"))).
		To(HaveField("Azure", And(HaveField("VirtualNetwork", "shared"), HaveField("ComputeSubnet", "workers"),
			HaveField("NetworkResourceGroupName", "networks"), HaveField("OutboundType", "Loadbalancer"))))
	g.Expect(joined(gcp, machine("worker", `{"networkInterfaces": [{"projectID": "host"}]}`))).
		To(HaveField("GCP.NetworkProjectID", "host"))
}
