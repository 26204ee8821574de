// Package labinfo is what a lab publishes about itself on its hub, so that it never passes for a cloud.
package labinfo

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Key names the ConfigMap. It holds one Info for the hub and one for each guest, under NAMESPACE.NAME.
var Key = client.ObjectKey{Namespace: "kube-public", Name: "ocp-repro-lab"}

// Hub is the hub's entry.
const Hub = "hub"

// Info says what is real in one cluster of the lab.
type Info struct {
	Components []verdict.Component `json:"components,omitempty"`
	Assumed    []string            `json:"assumed,omitempty"`
	// Bare is set on a hub that has no stand-in.
	Bare bool `json:"bare,omitempty"`
	// Offered names the components of which the lab holds a real build, whether or not one has run yet.
	Offered []string `json:"offered,omitempty"`
	// Failures are servers that died, and programs that never started. No verdict stands beside one.
	Failures []string `json:"failures,omitempty"`
	// Crashes says, by component, how a real program ended or panicked. Only a verdict on that stands beside one.
	Crashes map[string]string `json:"crashes,omitempty"`
	// Guessed says, by component, which input its stand-in lacks for this release.
	Guessed map[string]string `json:"guessed,omitempty"`
	// Compressed names the clocks that run faster than on a real cluster.
	Compressed []string `json:"compressed,omitempty"`
	// Logs are files in the lab's folder.
	Logs []string `json:"logs,omitempty"`
	// Audits are those that have the requests of real components.
	Audits []string `json:"audits,omitempty"`
	// Credentials are the ids of the real programs' tokens. They tell apart programs that share an account.
	Credentials []string `json:"credentials,omitempty"`
}

// LogName is what each of Logs looks like.
var LogName = regexp.MustCompile(`^(lab|cluster-\d+/[\w-]+)\.log$`)

// Objections say why no verdict on a bug in a component can stand.
func (i *Info) Objections(component string) []string {
	objections := slices.Concat(i.Failures, slices.Sorted(maps.Values(i.Crashes)))
	if guess, guessed := i.Guessed[component]; guessed {
		return append(objections, guess)
	}
	return objections
}

// Merge adds what o says. A component of o replaces one of the same name.
func (i *Info) Merge(o Info) {
	for _, c := range o.Components {
		i.Components = append(slices.DeleteFunc(i.Components,
			func(old verdict.Component) bool { return old.Name == c.Name }), c)
	}
	slices.SortFunc(i.Components, func(a, b verdict.Component) int { return strings.Compare(a.Name, b.Name) })
	i.Bare = i.Bare || o.Bare
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	i.Assumed, i.Offered, i.Logs = union(i.Assumed, o.Assumed), union(i.Offered, o.Offered), union(i.Logs, o.Logs)
	i.Failures, i.Audits = union(i.Failures, o.Failures), union(i.Audits, o.Audits)
	i.Credentials = union(i.Credentials, o.Credentials)
	if i.Compressed = union(i.Compressed, o.Compressed); i.Guessed == nil {
		i.Guessed = map[string]string{}
	}
	if i.Crashes == nil {
		i.Crashes = map[string]string{}
	}
	maps.Copy(i.Crashes, o.Crashes)
	maps.Copy(i.Guessed, o.Guessed)
}

// IsReal reports whether the component ran as a real build.
func (i *Info) IsReal(component string) bool {
	return slices.ContainsFunc(i.Components,
		func(c verdict.Component) bool { return c.Name == component && c.Source != verdict.StandIn })
}

// Read returns what holds for the hub and for the guests of one namespace, or nil on a hub that is no lab.
func Read(ctx context.Context, hub client.Reader, namespace string) (*Info, error) {
	var published corev1.ConfigMap
	if err := hub.Get(ctx, Key, &published); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("asking whether the hub is a lab: %w", err)
	} else if err != nil {
		return nil, nil
	}
	guests := slices.DeleteFunc(slices.Sorted(maps.Keys(published.Data)),
		func(key string) bool { return !strings.HasPrefix(key, namespace+".") })
	info := &Info{}
	for _, key := range append([]string{Hub}, guests...) {
		var part Info
		if err := json.Unmarshal([]byte(published.Data[key]), &part); err != nil {
			return nil, fmt.Errorf("ConfigMap %s, key %s: %w", Key, key, err)
		}
		info.Merge(part)
	}
	return info, nil
}
