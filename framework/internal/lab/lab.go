// Package lab is a hub on this machine: real Kubernetes servers, and stand-ins for what installs and runs clusters.
// A job's lab and a pool of servers each live in a child process, which ends when its parent does.
package lab

import (
	"context"
	"maps"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/hypershiftcli"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
	"github.com/ocp-repro/ocp-repro/internal/reexec"
)

const (
	labRole  reexec.Role = "repro-lab"
	poolRole reexec.Role = "repro-pool"
)

// Roles gives the main function of each role in which the lab starts this program again.
func Roles() map[reexec.Role]func() error {
	return map[reexec.Role]func() error{
		labRole: child(serveLab), poolRole: child(servePool), hypershiftcli.Role: hypershiftcli.Main,
	}
}

// Start runs a lab with what the topologies need and no more. Its hub is of a release's time, or of the newest for the
// zero version. A lab for the topology bare has no hub: each case borrows one from the configuration's pool.
// With real components, a caller that is not contained gets a lab that is, with its ports forwarded.
func Start(ctx context.Context, cfg config.Config, hub release.Version, topologies ...string) (labinfo.Lab, error) {
	cfg.Builds = maps.Clone(cfg.Builds)
	maps.DeleteFunc(cfg.Builds, func(name string, _ config.Build) bool {
		return !slices.ContainsFunc(topologies, component.Find(name).RunsIn)
	})
	var border *isolate.Options
	if cfg.Isolated() && !isolate.Inside() {
		border = &isolate.Options{Publish: true}
	}
	return start(ctx, labRole, request{Config: cfg, Release: hub, Topologies: topologies}, border)
}
