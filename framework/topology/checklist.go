package topology

import (
	"context"
	"fmt"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// Secrets is a kind for permission checks only; evidence never holds one.
var Secrets = evidence.NewKind("", "v1", "Secret", "secrets")

// Checklist gathers everything that a run lacks, so that one attempt names it all.
type Checklist struct {
	Env     *Env
	missing []string
}

// Require notes a lack unless ok.
func (c *Checklist) Require(ok bool, format string, args ...any) bool {
	if !ok {
		c.missing = append(c.missing, fmt.Sprintf(format, args...))
	}
	return ok
}

// Succeeds notes a check that could not be made or that failed.
func (c *Checklist) Succeeds(what string, err error) bool {
	return c.Require(err == nil, "%s: %v", what, err)
}

// Setting requires a configuration key to be set.
func (c *Checklist) Setting(key, value string) {
	c.Require(value != "", "the setting %s is not set", key)
}

// NewCluster requires what installing any cluster takes.
func (c *Checklist) NewCluster(ctx context.Context) {
	_, err := c.Env.Release.ResolveImage(c.Env.Config.ReleaseImages)
	c.Succeeds("the release's image", err)
	c.Setting("pullSecret", c.Env.Config.PullSecret)
	c.Manages(ctx, "Kubernetes", evidence.Namespaces, Secrets)
}

// Reused requires an existing cluster to run the release, if one was asked for.
func (c *Checklist) Reused(what, version string) release.Version {
	installed, err := release.ParseVersion(version)
	if c.Succeeds("the version of "+what, err) {
		asked := c.Env.Config.ReleaseIsChosen
		c.Require(!asked || c.Env.Release.Version.Covers(installed), "%s runs %s, not %s", what, installed,
			c.Env.Release.Version)
	}
	return installed
}

// Exists reads an object of the hub, and notes what it is for when it is not there.
func (c *Checklist) Exists(ctx context.Context, object client.Object, purpose string) bool {
	err := c.Env.Hub.Refresh(ctx, object)
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		return c.Require(false, "the hub has no %s (%s)", kube.RefTo(object), purpose)
	}
	return c.Succeeds("reading "+kube.RefTo(object).String(), err)
}

// Serves requires the hub to have a kind, which the product brings.
func (c *Checklist) Serves(product string, kind evidence.Kind) bool {
	_, err := c.Env.Hub.Unrecorded.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	return c.Require(!meta.IsNoMatchError(err), "the hub does not serve %s: install %s", kind, product) &&
		c.Succeeds("looking for "+kind.String(), err)
}

// Manages requires the hub to serve the kinds, and to let this user make them and, above all, remove them.
func (c *Checklist) Manages(ctx context.Context, product string, kinds ...evidence.Kind) {
	hub := c.Env.Hub.Unrecorded
	for _, kind := range kinds {
		if !c.Serves(product, kind) {
			continue
		}
		var denied []string
		for _, verb := range []string{"get", "list", "create", "patch", "delete"} {
			review := &authorizationv1.SelfSubjectAccessReview{}
			review.Spec.ResourceAttributes = &authorizationv1.ResourceAttributes{
				Group:    kind.Group,
				Resource: kind.Plural,
				Verb:     verb,
			}
			if !c.Succeeds("checking access to "+kind.String(), hub.Create(ctx, review)) {
				break
			}
			if !review.Status.Allowed {
				denied = append(denied, verb)
			}
		}
		c.Require(denied == nil, "this user may not %s %s", strings.Join(denied, ", "), kind)
	}
}

// Err lists what is missing, or is nil.
func (c *Checklist) Err() error {
	if len(c.missing) == 0 {
		return nil
	}
	return fmt.Errorf("nothing was created, because:\n- %s", strings.Join(c.missing, "\n- "))
}
