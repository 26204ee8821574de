// Package awsapi is the lab's AWS account: an endpoint for the real SDK, and a Go API for the other stand-ins.
// Like AWS, it pages, throttles, answers from the recent past, and takes time to start and delete things.
package awsapi

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

// AccountID is the number of the lab's account.
const AccountID = "123456789012"

// Behaviour is how the account acts when nothing is wrong.
type Behaviour struct {
	Region string
	// Zones has the letter of each zone. Empty is a to f.
	Zones string
	// Transition is how long instances, NAT gateways and endpoints take to start, and to go.
	Transition time.Duration
	// Lag is how far in the past the endpoint's answers are.
	Lag time.Duration
	// PageSize is the most items in one answer. Zero is no limit.
	PageSize int
	// ThrottleEvery refuses one request in so many. Zero is none.
	ThrottleEvery int
}

// Resource is one thing in the account.
type Resource struct {
	Kind aws.Kind `json:"kind"`
	// ID is made up by Create, except for kinds that are known by name.
	ID string `json:"id"`
	// Name is a zone's domain, or the name of a load balancer or target group.
	Name string            `json:"name,omitempty"`
	VPC  string            `json:"vpc,omitempty"`
	Tags map[string]string `json:"tags,omitempty"`
	// Uses are the IDs of what cannot be deleted while this exists, besides its VPC.
	Uses []string `json:"uses,omitempty"`
	// PartOf is the ID of what this is deleted with: a root volume's instance, a record's zone.
	PartOf string `json:"partOf,omitempty"`
	// Reason is an instance's StateReason code.
	Reason string `json:"reason,omitempty"`

	created, deleting, gone time.Time
}

// Account holds the resources. It is safe for concurrent use.
type Account struct {
	behaviour Behaviour

	mu        sync.Mutex
	resources []*Resource
	faults    Faults
	requests  int
	serial    int
	onEnd     func()
}

// New returns an empty account.
func New(behaviour Behaviour) *Account { return &Account{behaviour: behaviour} }

// Region returns the account's one region.
func (a *Account) Region() string { return a.behaviour.Region }

// OnInstanceEnd sets a function to call whenever an instance starts to shut down. It must not use the account.
func (a *Account) OnInstanceEnd(notify func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.onEnd = notify
}

// Create adds a resource, and those that AWS makes with it.
func (a *Account) Create(r Resource) (Resource, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	created, err := a.create(r)
	if err != nil {
		return Resource{}, err
	}
	return *created, nil
}

// Delete starts to delete a resource. It fails while something uses the resource, and not if it is gone already.
func (a *Account) Delete(kind aws.Kind, id string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if r := a.find(kind, id, time.Now()); r != nil {
		return a.delete(r)
	}
	return nil
}

// Get returns a resource and its state, with the endpoint's lag. The state is empty if the resource does not exist.
func (a *Account) Get(kind aws.Kind, id string) (Resource, string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now().Add(-a.behaviour.Lag)
	for _, r := range slices.Backward(a.resources) {
		if r.Kind == kind && r.ID == id && r.listed(now) {
			return *r, a.state(r, now)
		}
	}
	return Resource{}, ""
}

// Resources returns all that exists, without lag.
func (a *Account) Resources() []Resource {
	a.mu.Lock()
	defer a.mu.Unlock()
	var all []Resource
	now := time.Now()
	for _, r := range a.resources {
		if r.exists(now) {
			all = append(all, *r)
		}
	}
	return all
}

// DNSName returns a load balancer's host name.
func (a *Account) DNSName(r Resource) string {
	return fmt.Sprintf("%s.elb.%s.amazonaws.invalid", cmp.Or(r.Name, r.ID), a.behaviour.Region)
}

func (a *Account) create(r Resource) (*Resource, error) {
	r.created = time.Now()
	if r.ID = cmp.Or(r.ID, a.newID(r)); a.find(r.Kind, r.ID, r.created) != nil {
		return nil, &apiError{"EntityAlreadyExists", fmt.Sprintf("%s %s already exists", r.Kind, r.ID)}
	}
	if matches(a.faults.Refuse, &r) {
		return nil, &apiError{"AccessDenied", fmt.Sprintf("You are not authorized to create the %s %s", r.Kind, r.ID)}
	}
	quota := a.faults.NATGatewayQuota
	if r.Kind == aws.NATGateway && quota != nil && a.count(aws.NATGateway) >= *quota {
		return nil, &apiError{"NatGatewayLimitExceeded", fmt.Sprintf(
			"Performing this operation would exceed the limit of %d NAT gateways", *quota)}
	}
	a.resources = append(a.resources, &r)
	for _, kind := range kinds[r.Kind].parts {
		part := &Resource{Kind: kind, VPC: r.VPC, PartOf: r.ID, created: r.created}
		if r.Kind == aws.VPC {
			part.VPC = r.ID
		}
		part.ID = a.newID(*part)
		a.resources = append(a.resources, part)
	}
	if r.Kind == aws.EC2Instance && a.faults.LaunchFailure != "" {
		a.end(&r, a.faults.LaunchFailure)
	}
	return &r, nil
}

func (a *Account) delete(r *Resource) error {
	if !r.deleting.IsZero() {
		return nil
	}
	now := time.Now()
	for _, other := range a.resources {
		if other.exists(now) && other.PartOf != r.ID && (other.VPC == r.ID || slices.Contains(other.Uses, r.ID)) {
			return &apiError{
				"DependencyViolation", fmt.Sprintf("The %s '%s' has dependencies and cannot be deleted.", r.Kind, r.ID),
			}
		}
	}
	if !matches(a.faults.Keep, r) {
		a.end(r, "Client.UserInitiatedShutdown")
	}
	return nil
}

func (a *Account) end(r *Resource, reason string) {
	r.deleting = time.Now()
	r.gone = r.deleting
	if kinds[r.Kind].slow() {
		r.gone = r.gone.Add(a.behaviour.Transition)
	}
	if r.Kind == aws.EC2Instance {
		if r.Reason = reason; a.onEnd != nil {
			a.onEnd()
		}
	}
	for _, part := range a.resources {
		if part.PartOf == r.ID && part.deleting.IsZero() && !matches(a.faults.Keep, part) {
			part.deleting, part.gone = r.gone, r.gone
		}
	}
}

func (a *Account) find(kind aws.Kind, id string, at time.Time) *Resource {
	for _, r := range a.resources {
		if r.Kind == kind && r.ID == id && r.exists(at) {
			return r
		}
	}
	return nil
}

func (a *Account) count(kind aws.Kind) int {
	n, now := 0, time.Now()
	for _, r := range a.resources {
		if r.Kind == kind && r.exists(now) {
			n++
		}
	}
	return n
}

func (r *Resource) exists(at time.Time) bool {
	return !r.created.After(at) && (r.gone.IsZero() || r.gone.After(at))
}

// listed is also true of what EC2 goes on listing in its last state.
func (r *Resource) listed(at time.Time) bool {
	return r.exists(at) || kinds[r.Kind].slow() && !r.created.After(at)
}

func (a *Account) state(r *Resource, at time.Time) string {
	states := kinds[r.Kind].states
	switch {
	case !kinds[r.Kind].slow():
		return "available"
	case !r.exists(at):
		return states.gone
	case !r.deleting.IsZero() && !r.deleting.After(at):
		return states.going
	case at.Sub(r.created) < a.behaviour.Transition:
		return states.starting
	}
	return states.up
}
