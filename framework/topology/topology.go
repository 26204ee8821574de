// Package topology is what the runner and the builders of clusters agree on.
package topology

import (
	"context"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// Env is what a topology is built with. Nothing in it tells a lab from a real hub.
type Env struct {
	Config config.Clusters
	// Name is unique to the run, bug, release and repeat. It names the namespace and the clusters.
	Name    string
	Release release.Release
	// Component is the record's.
	Component string
	// Cases is how many will share the topology.
	Cases int
	// Hub is nil until the preflight, and in a dry run.
	Hub *kube.Cluster

	expires time.Time
}

// Topology is the clusters that a bug's cases share. Its constructor reads the user's files and touches no hub.
// It needs no teardown of its own: the ledger has everything that it made.
type Topology interface {
	// Kind is what a record calls it.
	Kind() string
	// Plan returns what Build and the cases would apply, for a dry run and the contract tests.
	Plan() Plan
	// Preflight adds everything that is missing to the checklist, and changes nothing.
	Preflight(context.Context, *Checklist)
	Build(context.Context) error
	// Installed says what the cluster turned out to run.
	Installed() Installed
	// Evidence collects what can be had, however far Build came.
	Evidence(context.Context) []*evidence.Snapshot
	// Guests are the clusters that have been reached.
	Guests() []*kube.Cluster
}

// Remembering is a topology that can show its objects as they were.
type Remembering interface {
	// HeldAllAlong reports that something held before the spec's first write after a time, and has ever since. It is
	// false of what does not read the topology's objects.
	HeldAllAlong(ctx context.Context, since time.Time, holds func(context.Context) bool) (bool, error)
}

// Site is where a guest's component runs.
type Site struct {
	Guest *kube.Cluster
	// Owner is the guest's object on the hub, and ControlPlane its namespace there, if it has one.
	Owner        client.ObjectKey
	ControlPlane string
}

// Hosting is a topology in whose guests components run.
type Hosting interface {
	Sites() []Site
}

// Plan is what a run would do.
type Plan struct {
	// Notes describe steps that apply no object.
	Notes      []string
	Hub, Guest []client.Object
}

// Installed describes a built topology.
type Installed struct {
	// Namespace holds the clusters on the hub.
	Namespace string
	Version   release.Version
	Image     string
}

// ParseReuse reads the NAMESPACE/NAME of a cluster to reuse.
func ParseReuse(setting, text string) (client.ObjectKey, error) {
	namespace, name, _ := strings.Cut(text, "/")
	if len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) > 0 {
		return client.ObjectKey{}, fmt.Errorf("%s: %q is not of the form NAMESPACE/NAME", setting, text)
	}
	return client.ObjectKey{Namespace: namespace, Name: name}, nil
}

// Image is the payload to install, or a placeholder when there is none. The preflight says why.
func (e *Env) Image() string {
	image, err := e.Release.ResolveImage(e.Config.ReleaseImages)
	if err != nil {
		return "RELEASE-IMAGE"
	}
	return image
}
