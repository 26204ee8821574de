// Package lab is a hub on this machine: real Kubernetes servers, and stand-ins for what installs and runs clusters.
// It lives in a child process, which ends when its parent does.
package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/hypershiftcli"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
	"github.com/ocp-repro/ocp-repro/internal/orphan"
	"github.com/ocp-repro/ocp-repro/internal/reexec"
)

const role reexec.Role = "repro-lab"

// Roles gives the main function of each role in which the lab starts this program again.
func Roles() map[reexec.Role]func() error {
	return map[reexec.Role]func() error{role: serve, hypershiftcli.Role: hypershiftcli.Main}
}

type request struct {
	Config     config.Config
	Release    release.Version
	Topologies []string
	// Dir is the lab's folder. The lab and its parent both own it, so that it goes whichever of them dies.
	Dir string
}

type reply struct {
	Config config.Config
	Error  string
}

// Start runs a hub of a release's time, or of the newest for the zero version, with what the topologies need and no
// more. The topology bare shares its hub with no other.
// With real components, a caller that is not contained gets a lab that is, with its ports forwarded.
// It returns cfg aimed at that hub, and a function that ends the lab.
func Start(
	ctx context.Context, cfg config.Config, hub release.Version, topologies ...string,
) (_ config.Config, stop func(), err error) {
	if runtime.GOOS != "linux" {
		return cfg, nil, errors.New("the lab needs Linux; here, use --target live")
	}
	if !isolate.Inside() { // From inside, the processes of another namespace cannot be told apart.
		complain(orphan.ClearAbandoned())
	}
	home, err := orphan.NewHome()
	if err != nil {
		return cfg, nil, fmt.Errorf("starting the lab: %w", errors.Join(labinfo.CheckDisk(os.TempDir()), err))
	}
	req := request{cfg, hub, topologies, home.Dir}
	req.Config.Builds = maps.Clone(cfg.Builds)
	maps.DeleteFunc(req.Config.Builds, func(name string, _ config.Build) bool {
		return !slices.ContainsFunc(topologies, component.Find(name).RunsIn)
	})
	aimed, end, err := startProcess(ctx, home, req, cfg.Isolated() && !isolate.Inside())
	if err != nil {
		defer leave(home)
		return cfg, nil, fmt.Errorf("starting the lab: %w", errors.Join(labinfo.CheckDisk(home.Dir), err))
	}
	return aimed, func() { end(); leave(home) }, nil
}

func leave(home *orphan.Home) { complain(home.Leave()) }

func complain(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "ERROR:", err)
	}
}

// startProcess returns once the lab has answered.
func startProcess(
	ctx context.Context, home *orphan.Home, req request, contain bool,
) (cfg config.Config, stop func(), err error) {
	cmd, err := role.Command()
	if err != nil {
		return cfg, nil, err
	}
	cmd.Stderr = os.Stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return cfg, nil, err
	}
	closeBorder := func() {}
	if contain {
		if closeBorder, err = isolate.Contain(cmd, isolate.Options{Publish: true}); err != nil {
			return cfg, nil, err
		}
	}
	lifeline, err := reexec.Start(cmd, req)
	if err != nil {
		closeBorder()
		return cfg, nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = lifeline.Close() })()
	var answer reply
	if err = json.NewDecoder(stdout).Decode(&answer); answer.Error != "" {
		err = errors.New(answer.Error)
	} else if errors.Is(err, io.EOF) {
		err = errors.New("its process ended")
	}
	var ending sync.WaitGroup
	ending.Go(func() {
		// Its folder stays until stop, for the logs.
		if err := cmd.Wait(); err != nil {
			complain(errors.Join(fmt.Errorf("the lab has died (%w)", err), labinfo.CheckDisk(home.Dir),
				home.EndProcesses()))
		}
	})
	stop = func() {
		_ = lifeline.Close()
		ending.Wait()
		closeBorder()
	}
	if err := errors.Join(context.Cause(ctx), err); err != nil {
		stop()
		return cfg, nil, err
	}
	return answer.Config, stop, nil
}
