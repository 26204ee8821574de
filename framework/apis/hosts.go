package apis

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// The kinds that describe physical hosts.
var (
	InfraEnvs      = evidence.NewKind("agent-install.openshift.io", "v1beta1", "InfraEnv", "infraenvs")
	NMStateConfigs = evidence.NewKind("agent-install.openshift.io", "v1beta1", "NMStateConfig", "nmstateconfigs")
	BareMetalHosts = evidence.NewKind("metal3.io", "v1alpha1", "BareMetalHost", "baremetalhosts")
	Provisionings  = evidence.NewKind("metal3.io", "v1alpha1", "Provisioning", "provisionings")
)

// HostnameAnnotation on a BareMetalHost becomes its Agent's hostname.
const HostnameAnnotation = "bmac.agent-install.openshift.io/hostname"

// InfraEnv is a discovery image.
type InfraEnv = Object[InfraEnvSpec, struct{}]

// InfraEnvSpec also gives the labels of the Agents that boot from it.
type InfraEnvSpec struct {
	PullSecretRef    corev1.LocalObjectReference `json:"pullSecretRef"`
	SSHAuthorizedKey string                      `json:"sshAuthorizedKey,omitempty"`
	// OSImageVersion picks the discovery image. Without it, hosts boot the newest that the hub has.
	OSImageVersion             string               `json:"osImageVersion,omitempty"`
	AgentLabels                map[string]string    `json:"agentLabels,omitempty"`
	NMStateConfigLabelSelector metav1.LabelSelector `json:"nmStateConfigLabelSelector,omitzero"`
}

// BareMetalHost is a host and its management controller.
type BareMetalHost = Object[BareMetalHostSpec, BareMetalHostStatus]

// BareMetalHostSpec says how to power the host and which disk to write.
type BareMetalHostSpec struct {
	Online                bool   `json:"online"`
	AutomatedCleaningMode string `json:"automatedCleaningMode,omitempty"`
	BootMACAddress        string `json:"bootMACAddress,omitempty"`
	BMC                   struct {
		Address                        string `json:"address"`
		CredentialsName                string `json:"credentialsName"`
		DisableCertificateVerification bool   `json:"disableCertificateVerification,omitempty"`
	} `json:"bmc,omitzero"`
	RootDeviceHints struct {
		DeviceName string `json:"deviceName,omitempty"`
	} `json:"rootDeviceHints,omitzero"`
}

// BareMetalHostStatus says why a host does not boot.
type BareMetalHostStatus struct {
	ErrorMessage string `json:"errorMessage,omitempty"`
}

// NMStateConfig is one host's network.
type NMStateConfig = Object[NMStateConfigSpec, struct{}]

// NMStateConfigSpec finds interfaces by MAC address and configures them by name.
type NMStateConfigSpec struct {
	Interfaces []struct {
		Name       string `json:"name"`
		MACAddress string `json:"macAddress"`
	} `json:"interfaces"`
	Config NMState `json:"config"`
}

// NMState has the part of NMState's format that one IPv4 interface needs.
type NMState struct {
	Interfaces []struct {
		Name  string `json:"name"`
		Type  string `json:"type"`
		State string `json:"state"`
		IPv4  struct {
			Enabled bool             `json:"enabled"`
			DHCP    bool             `json:"dhcp"`
			Address []NMStateAddress `json:"address,omitempty"`
		} `json:"ipv4"`
	} `json:"interfaces"`
	Routes struct {
		Config []NMStateRoute `json:"config"`
	} `json:"routes,omitzero"`
	DNS struct {
		Config struct {
			Server []string `json:"server"`
		} `json:"config"`
	} `json:"dns-resolver,omitzero"`
}

// NMStateAddress is a static address.
type NMStateAddress struct {
	IP           string `json:"ip"`
	PrefixLength int64  `json:"prefix-length"`
}

// NMStateRoute is a static route.
type NMStateRoute struct {
	Destination string `json:"destination"`
	Address     string `json:"next-hop-address"`
	Interface   string `json:"next-hop-interface"`
}

// Provisioning configures the operator that powers hosts.
type Provisioning = Object[ProvisioningSpec, struct{}]

// ProvisioningSpec says where that operator looks.
type ProvisioningSpec struct {
	WatchAllNamespaces bool `json:"watchAllNamespaces,omitempty"`
}

func init() {
	register[InfraEnv](InfraEnvs)
	register[NMStateConfig](NMStateConfigs)
	register[BareMetalHost](BareMetalHosts)
	register[Provisioning](Provisionings)
}
