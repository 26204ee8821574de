package agent

import (
	"net/netip"

	corev1 "k8s.io/api/core/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/manifests"
)

// RoleLabel gives the role that an Agent is meant for, and the one that a pool gives its Nodes.
const RoleLabel = "repro-role"

func roleOf(cluster *hypershift.Cluster) map[string]string {
	return map[string]string{RoleLabel: cluster.Hosted.Name + "-worker"}
}

// InventoryOf is the label of the hosts that are meant for a cluster. Its InfraEnv has its name, which no other run's
// has.
func InventoryOf(cluster *hypershift.Cluster) map[string]string {
	return map[string]string{apis.InfraEnvLabel: cluster.Hosted.Name}
}

func (s *Site) infraEnv(cluster *hypershift.Cluster, sshKey string) *apis.InfraEnv {
	infraEnv := manifests.Load[apis.InfraEnv]("hypershift/agent/infraenv.yaml", s.Env.Name)
	infraEnv.Name, infraEnv.Spec.SSHAuthorizedKey = cluster.Hosted.Name, sshKey
	infraEnv.Spec.OSImageVersion = s.Env.Release.Version.Stream().String()
	infraEnv.Spec.AgentLabels, infraEnv.Spec.NMStateConfigLabelSelector.MatchLabels = roleOf(cluster),
		InventoryOf(cluster)
	return infraEnv
}

func (s *Site) bareMetalHost(host Host) (*apis.BareMetalHost, *corev1.Secret) {
	secret := &corev1.Secret{
		ObjectMeta: s.Env.Meta(host.Name + "-bmc"),
		Data:       map[string][]byte{"username": []byte(host.BMC.Username), "password": []byte(host.BMC.Password)},
	}
	metal := manifests.Load[apis.BareMetalHost]("hypershift/agent/baremetalhost.yaml", s.Env.Name)
	metal.Name, metal.Labels, metal.Annotations[apis.HostnameAnnotation] = host.Name, InventoryOf(s.Own), host.Name
	metal.Spec.BootMACAddress, metal.Spec.RootDeviceHints.DeviceName = host.MAC, host.Disk
	metal.Spec.BMC.Address = host.BMC.Address
	metal.Spec.BMC.CredentialsName = secret.Name
	metal.Spec.BMC.DisableCertificateVerification = host.BMC.Insecure
	return metal, secret
}

func (s *Site) network(host Host) *apis.NMStateConfig {
	network := manifests.Load[apis.NMStateConfig]("hypershift/agent/nmstateconfig.yaml", s.Env.Name)
	network.Name, network.Labels, network.Spec.Interfaces[0].MACAddress = host.Name, InventoryOf(s.Own), host.MAC
	if static := host.Network; static != (Network{}) {
		prefix, config := netip.MustParsePrefix(static.Address), &network.Spec.Config
		device := &config.Interfaces[0]
		device.IPv4.DHCP, device.IPv4.Address = false, []apis.NMStateAddress{
			{IP: prefix.Addr().String(), PrefixLength: int64(prefix.Bits())},
		}
		config.Routes.Config = []apis.NMStateRoute{
			{Destination: "0.0.0.0/0", Address: static.Gateway, Interface: device.Name},
		}
		config.DNS.Config.Server = []string{static.DNS}
	}
	return network
}
