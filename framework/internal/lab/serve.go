package lab

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/binaries"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/process"
	"github.com/ocp-repro/ocp-repro/internal/orphan"
	"github.com/ocp-repro/ocp-repro/internal/reexec"
)

// logName is the stand-ins' log, in the lab's folder.
const logName = "lab.log"

// serve is the lab's process. It answers its parent once, and runs until the parent's pipe closes.
func serve() error {
	req, orphaned, err := reexec.Receive[request]()
	if err != nil {
		return err
	}
	// A parent that died must not take the lab down before it has removed its folder.
	signal.Ignore(syscall.SIGPIPE)
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer cancel()
	go func() {
		<-orphaned
		cancel()
	}()
	answer := json.NewEncoder(os.Stdout)
	if err := run(ctx, req, func(r reply) error { return answer.Encode(r) }); err != nil && ctx.Err() == nil {
		return answer.Encode(reply{Error: err.Error()})
	}
	return nil
}

// longestDir leaves room in a socket's 107 bytes for its name.
const longestDir = 90

func run(ctx context.Context, req request, ready func(reply) error) error {
	store, err := binaries.NewStore(req.Config.KubeBinaries, os.Stderr)
	if err != nil {
		return err
	}
	home, err := orphan.Join(req.Dir)
	if err != nil {
		return err
	}
	defer leave(home)
	dir := home.Dir
	if len(dir) > longestDir {
		return fmt.Errorf("%s is too long a path for the lab's Unix sockets: set TMPDIR to a shorter one", dir)
	}
	logFile, err := process.OpenLog(filepath.Join(dir, logName))
	if err != nil {
		return err
	}
	defer logFile.Close()
	host := &plane.Host{
		Dir:      dir,
		Binaries: store,
		CRDs:     req.Config.CRDs,
		Audit:    len(req.Config.Builds) > 0,
		Log:      log.New(logFile, "", log.Ltime|log.Lmicroseconds),
	}
	defer host.Close()
	if err := host.Open(ctx); err != nil {
		return err
	}
	fleet, err := startHub(ctx, host, req)
	if err != nil {
		return err
	}
	defer fleet.Stop()
	cfg, err := handOver(fleet, req.Config)
	if err != nil {
		return err
	}
	if err := startOperators(ctx, fleet, req, &cfg); err != nil {
		return err
	}
	if err := ready(reply{Config: cfg}); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}
