package awsapi

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

// The account is steered through these paths from outside the lab's process. No bucket can have such a name.
const (
	faultsPath    = "/_lab/faults"
	resourcesPath = "/_lab/resources"
)

// Faults are the ways in which the account can be made to misbehave.
type Faults struct {
	// Keep selects resources whose deletion is accepted and then never happens.
	Keep []Selector `json:"keep,omitempty"`
	// Refuse selects resources whose creation is denied.
	Refuse []Selector `json:"refuse,omitempty"`
	// Isolate selects instances that run and fetch their configuration, and never reach their API server.
	Isolate []Selector `json:"isolate,omitempty"`
	// Deny lists the actions that fail for lack of permission.
	Deny []string `json:"deny,omitempty"`
	// ExpiredCredentials fails every request.
	ExpiredCredentials bool `json:"expiredCredentials,omitempty"`
	// NATGatewayQuota is how many NAT gateways may exist.
	NATGatewayQuota *int `json:"natGatewayQuota,omitempty"`
	// LaunchFailure is a StateReason code with which each new instance terminates.
	LaunchFailure string `json:"launchFailure,omitempty"`
	// IgnoreFilters makes EC2 answer a filtered list with everything.
	IgnoreFilters bool `json:"ignoreFilters,omitempty"`
}

// Selector matches the resources of a kind whose ID or name contains some text, which may be empty.
type Selector struct {
	Kind     aws.Kind `json:"kind"`
	Contains string   `json:"contains,omitempty"`
}

// Isolated reports whether an instance is cut off from its API server.
func (a *Account) Isolated(instance Resource) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return matches(a.faults.Isolate, &instance)
}

func matches(selectors []Selector, r *Resource) bool {
	return slices.ContainsFunc(selectors, func(s Selector) bool {
		return s.Kind == r.Kind && strings.Contains(r.ID+" "+r.Name+" "+r.Tags["Name"], s.Contains)
	})
}

// SetFaults replaces the account's faults.
func (a *Account) SetFaults(faults Faults) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.faults = faults
}

func (a *Account) serveFaults(w http.ResponseWriter, r *http.Request) {
	var faults Faults
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&faults); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	a.SetFaults(faults)
	_ = json.NewEncoder(w).Encode(faults) // The client has gone if this fails.
}

// Remote is the URL of an account's endpoint.
type Remote string

// SetFaults replaces the account's faults.
func (r Remote) SetFaults(ctx context.Context, faults Faults) error {
	body, err := json.Marshal(faults)
	if err != nil {
		return err
	}
	_, err = exchange[Faults](ctx, http.MethodPut, string(r)+faultsPath, body)
	return err
}

// Resources returns all that exists in the account, whatever its faults.
func (r Remote) Resources(ctx context.Context) ([]Resource, error) {
	return exchange[[]Resource](ctx, http.MethodGet, string(r)+resourcesPath, nil)
}

func exchange[Answer any](ctx context.Context, method, url string, body []byte) (Answer, error) {
	var answer Answer
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return answer, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return answer, fmt.Errorf("%s %s: %s", method, url, response.Status)
	}
	err = json.NewDecoder(response.Body).Decode(&answer)
	return answer, err
}
