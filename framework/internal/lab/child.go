package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
	"github.com/ocp-repro/ocp-repro/internal/orphan"
	"github.com/ocp-repro/ocp-repro/internal/reexec"
)

type request struct {
	Config     config.Config
	Release    release.Version
	Topologies []string
	// Dir is the child's folder. It and its parent both own that, so that it goes whichever of them dies.
	Dir string
	// Socket is a pool's, in that folder.
	Socket string
}

type reply struct {
	Config config.Config
	Error  string
}

const (
	// longestDir leaves room in a socket's 107 bytes for its name.
	longestDir = 86
	// stopTimeout is for a child that is stopped or hangs. Its parent then clears up for it.
	stopTimeout = time.Minute
)

// start runs a child in a folder of its own, and in a namespace if there is a border.
func start(ctx context.Context, role reexec.Role, req request, border *isolate.Options) (labinfo.Lab, error) {
	if runtime.GOOS != "linux" {
		return labinfo.Lab{}, errors.New("the lab needs Linux; here, use --target live")
	}
	if !isolate.Inside() { // From inside, the processes of another namespace cannot be told apart.
		complain(orphan.ClearAbandoned())
	}
	home, err := orphan.NewHome()
	if err != nil {
		return labinfo.Lab{}, fmt.Errorf("starting the lab: %w", errors.Join(labinfo.CheckDisk(os.TempDir()), err))
	}
	req.Dir = home.Dir
	ended := make(chan struct{})
	aimed, end, err := startProcess(ctx, role, home, req, border, ended)
	if err != nil {
		defer leave(home)
		return labinfo.Lab{}, fmt.Errorf("starting the lab: %w", errors.Join(labinfo.CheckDisk(home.Dir), err))
	}
	return labinfo.Lab{Config: aimed, Dir: home.Dir, Stop: func() { end(); leave(home) }, Ended: ended}, nil
}

func leave(home *orphan.Home) { complain(home.Leave()) }

func complain(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "ERROR:", err)
	}
}

// startProcess returns once the lab has answered.
func startProcess(
	ctx context.Context, role reexec.Role, home *orphan.Home, req request, border *isolate.Options,
	ended chan struct{},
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
	if border != nil {
		if closeBorder, err = isolate.Contain(cmd, *border); err != nil {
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
	go func() {
		defer close(ended)
		if err := cmd.Wait(); err != nil {
			complain(errors.Join(fmt.Errorf("the lab has died (%w)", err), labinfo.CheckDisk(home.Dir),
				home.EndProcesses()))
		}
	}()
	stop = func() {
		_ = lifeline.Close()
		defer time.AfterFunc(stopTimeout, func() { _ = cmd.Process.Kill() }).Stop()
		<-ended
		closeBorder()
	}
	if err := errors.Join(context.Cause(ctx), err); err != nil {
		stop()
		return cfg, nil, err
	}
	return answer.Config, stop, nil
}

// child is the main function of such a process. It answers its parent once, and runs until the parent's pipe closes.
func child(serve func(_ context.Context, _ request, ready func(config.Config)) error) func() error {
	return func() error {
		req, orphaned, err := reexec.Receive[request]()
		if err != nil {
			return err
		}
		// A parent that died must not take the child down before it has removed its folder.
		signal.Ignore(syscall.SIGPIPE)
		ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		defer cancel()
		go func() {
			<-orphaned
			cancel()
		}()
		home, err := orphan.Join(req.Dir)
		if err != nil {
			return err
		}
		defer leave(home)
		answer := json.NewEncoder(os.Stdout)
		if len(req.Dir) > longestDir {
			err = fmt.Errorf("%s is too long a path for the lab's Unix sockets: set TMPDIR to a shorter one", req.Dir)
		} else {
			// If the parent cannot be told, it has gone, and ctx ends.
			err = serve(ctx, req, func(cfg config.Config) { _ = answer.Encode(reply{Config: cfg}) })
		}
		if err != nil && ctx.Err() == nil {
			return answer.Encode(reply{Error: err.Error()})
		}
		return nil
	}
}
