package agent

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

// Workers is the size of every pool, and the number of hosts.
const Workers = 4

// Host is one entry of an inventory file.
type Host struct {
	Name string `yaml:"name"`
	MAC  string `yaml:"mac"`
	BMC  BMC    `yaml:"bmc"`
	Disk string `yaml:"disk"`
	// Network is empty for DHCP.
	Network Network `yaml:"network"`
}

// BMC is a host's management controller.
type BMC struct {
	Address  string `yaml:"address"`
	Username string `yaml:"username"`
	Password string `yaml:"password"`
	Insecure bool   `yaml:"insecure"`
}

// Network is a static IPv4 configuration.
type Network struct {
	Address string `yaml:"address"`
	Gateway string `yaml:"gateway"`
	DNS     string `yaml:"dns"`
}

type inventory struct {
	Hosts []Host `yaml:"hosts"`
}

// ParseInventory returns the hosts with their MAC addresses in one form, or an error that names everything wrong.
func ParseInventory(text []byte) (hosts []Host, err error) {
	documents, err := textfile.DecodeYAML[inventory](text)
	if err != nil {
		return nil, err
	}
	for _, document := range documents {
		hosts = append(hosts, document.Hosts...)
	}
	if len(hosts) != Workers {
		return nil, fmt.Errorf("it lists %d hosts; give exactly %d, as every one is wiped", len(hosts), Workers)
	}
	var errs []error
	firstUse := map[string]int{}
	for i := range hosts {
		host := &hosts[i]
		problems := host.tidy()
		for _, unique := range [][2]string{
			{"name", host.Name}, {"MAC", host.MAC}, {"BMC address", host.BMC.Address},
			{"address", host.Network.Address},
		} {
			key := unique[0] + " " + unique[1]
			if first, twice := firstUse[key]; twice && unique[1] != "" {
				problems = append(problems, fmt.Sprintf("duplicate %s, which host %d has too", unique[0], first))
			} else {
				firstUse[key] = i + 1
			}
		}
		for _, problem := range problems {
			errs = append(errs, fmt.Errorf("host %d (%s): %s", i+1, host.Name, problem))
		}
	}
	return hosts, errors.Join(errs...)
}

// tidy puts the host's fields in one form, and returns what is wrong with them.
func (h *Host) tidy() (problems []string) {
	require := func(ok bool, problem string) {
		if !ok {
			problems = append(problems, problem)
		}
	}
	for _, field := range []*string{
		&h.Name, &h.MAC, &h.BMC.Address, &h.Disk, &h.Network.Address, &h.Network.Gateway, &h.Network.DNS,
	} {
		*field = strings.TrimSpace(*field)
	}
	h.Name = strings.ToLower(h.Name)
	require(validation.IsDNS1123Subdomain(h.Name) == nil && len(h.Name) <= validation.LabelValueMaxLength,
		"name must be a host name: at most 63 ASCII letters, digits, dashes and dots")
	mac, err := net.ParseMAC(h.MAC)
	require(err == nil && len(mac) == 6,
		fmt.Sprintf("mac %q is not six pairs of hex digits with colons or dashes", h.MAC))
	if err == nil {
		h.MAC = mac.String()
	}
	if bmc, err := url.Parse(h.BMC.Address); h.BMC.Address == "" {
		require(false, "the BMC address is missing: set bmc.address")
	} else {
		require(err == nil && bmc.Host != "" && bmc.User == nil,
			"bmc.address must be a URL without credentials, like redfish-virtualmedia://HOST/redfish/v1/Systems/1")
	}
	require(h.BMC.Username != "" && h.BMC.Password != "", "bmc.username and bmc.password are needed")
	require(h.Disk == "" || strings.HasPrefix(h.Disk, "/dev/"), "disk must be a device, like /dev/sda")
	if h.Network != (Network{}) {
		prefix, _ := netip.ParsePrefix(h.Network.Address)
		gateway, _ := netip.ParseAddr(h.Network.Gateway)
		dns, _ := netip.ParseAddr(h.Network.DNS)
		require(prefix.Addr().Is4() && gateway.Is4() && dns.Is4(),
			"network needs an IPv4 address with its prefix length, like 192.0.2.20/24, a gateway and a dns")
	}
	return problems
}
