package aws

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is a type of AWS resource, as people call it.
type Kind string

// The kinds that a hosted cluster owns.
const (
	VPC                 Kind = "VPC"
	Subnet              Kind = "subnet"
	InternetGateway     Kind = "internet gateway"
	NATGateway          Kind = "NAT gateway"
	ElasticIP           Kind = "elastic IP"
	RouteTable          Kind = "route table"
	DHCPOptions         Kind = "DHCP options"
	VPCEndpoint         Kind = "VPC endpoint"
	SecurityGroup       Kind = "security group"
	EC2Instance         Kind = "instance"
	Volume              Kind = "volume"
	NetworkInterface    Kind = "network interface"
	ClassicLoadBalancer Kind = "classic load balancer"
	LoadBalancer        Kind = "load balancer"
	TargetGroup         Kind = "target group"
	HostedZone          Kind = "hosted zone"
	DNSRecord           Kind = "DNS record"
	Role                Kind = "IAM role"
	InstanceProfile     Kind = "instance profile"
	OIDCProvider        Kind = "OIDC provider"
	OIDCDocument        Kind = "OIDC document"
	Bucket              Kind = "bucket"
)

// Resource is one thing in an account, with all that is needed to ask for it again.
type Resource struct {
	Kind Kind   `json:"kind"`
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	// Parent is a DNS record's zone, or a document's bucket.
	Parent string `json:"parent,omitempty"`
	// Region is set where it can differ from the cluster's.
	Region string `json:"region,omitempty"`
	// ControlPlane marks what serves the hosted control plane in the management cluster.
	ControlPlane bool `json:"controlPlane,omitempty"`
}

// String names the resource for people. An ARN is left out where there is a name, because it holds the account's
// number.
func (r Resource) String() string {
	kind := string(r.Kind)
	if r.ControlPlane {
		kind = "control-plane " + kind
	}
	switch {
	case r.Name == "" || r.Name == r.ID:
		return kind + " " + r.ID
	case strings.HasPrefix(r.ID, "arn:"):
		return kind + " " + r.Name
	}
	return fmt.Sprintf("%s %s (%s)", kind, r.ID, r.Name)
}

// Cluster says what ties resources to one hosted cluster.
type Cluster struct {
	InfraID    string
	Name       string
	BaseDomain string
	// OIDCBucket, in OIDCRegion, is where the HyperShift operator publishes each cluster's discovery documents.
	OIDCBucket, OIDCRegion string
	// LoadBalancerHosts are the host names of the Services in the control plane's namespace.
	LoadBalancerHosts []string
	// InstanceIDs come from the Machines' provider IDs.
	InstanceIDs []string
}

// OwnerTag is the key of the tag, with the value Owned, that ties a resource to a cluster.
func OwnerTag(infraID string) string { return "kubernetes.io/cluster/" + infraID }

// Owned is the value of OwnerTag on what is deleted with the cluster.
const Owned = "owned"

// Gap is a search that failed, so that resources of its kind may be missing from an inventory.
type Gap struct {
	Kind  Kind   `json:"kind"`
	Cause string `json:"cause"`
}

// Inventory is what a cluster owned at one time.
type Inventory struct {
	Resources []Resource `json:"resources"`
	Gaps      []Gap      `json:"gaps,omitempty"`
}

// Of returns the resources of one kind.
func (i Inventory) Of(kind Kind) []Resource {
	return slices.DeleteFunc(slices.Clone(i.Resources), func(r Resource) bool { return r.Kind != kind })
}

// Add records resources that the inventory does not hold yet.
func (i *Inventory) Add(resources ...Resource) {
	for _, r := range resources {
		if !slices.ContainsFunc(i.Resources,
			func(held Resource) bool { return held.Kind == r.Kind && held.ID == r.ID }) {
			i.Resources = append(i.Resources, r)
		}
	}
}
