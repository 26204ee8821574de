package lab

import (
	"context"
	"log"
	"net"
	"os"
	"path/filepath"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/barehub"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/binaries"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/launcher"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/process"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/internal/socket"
)

// logName is the stand-ins' log, in the lab's folder.
const logName = "lab.log"

// lenderOf reads the sources of a configuration's builds.
func lenderOf(cfg config.Config) (barehub.Lender, error) {
	store, err := binaries.NewStore(cfg.KubeBinaries, os.Stderr)
	if err != nil {
		return barehub.Lender{}, err
	}
	l := barehub.Lender{
		Pool: cfg.Pool, Host: &plane.Host{Binaries: store, CRDs: cfg.CRDs},
		Launcher: &launcher.Launcher{
			Builds: cfg.Builds, StartTimeout: cfg.Lab.ComponentStart, TrueTime: cfg.TrueTime, Held: cfg.DebugComponent,
		},
	}
	return l, l.Launcher.Load()
}

func serveLab(ctx context.Context, req request, ready func(config.Config)) error {
	cfg, publisher := req.Config, &launcher.Publisher{}
	lender, err := lenderOf(cfg)
	if err != nil {
		return err
	}
	logFile, err := process.OpenLog(filepath.Join(req.Dir, logName))
	if err != nil {
		return err
	}
	defer logFile.Close()
	host := lender.Host
	host.Dir, host.Log = req.Dir, log.New(logFile, "", log.Ltime|log.Lmicroseconds)
	publisher.Entry(launcher.Hub).Add(lender.Launcher.Offered())
	fleet := &guest.Fleet{Host: host, Launcher: lender.Launcher, Publisher: publisher}
	if cfg.Hub = (config.Hub{}); req.needsHub() {
		defer host.Close()
		defer fleet.Stop()
		if err := startHub(ctx, fleet, req); err != nil {
			return err
		}
		if cfg, err = handOver(fleet, cfg); err != nil {
			return err
		}
		if err := startOperators(ctx, fleet, req, &cfg); err != nil {
			return err
		}
	}
	listener, err := net.Listen("unix", filepath.Join(req.Dir, labinfo.Socket))
	if err != nil {
		return err
	}
	ready(cfg)
	socket.Serve(ctx, listener, func(ctx context.Context) (*service, func()) {
		s := &service{ctx: ctx, lender: lender, publisher: publisher, hub: fleet.Hub}
		return s, func() { _ = s.Return(socket.None{}, nil) }
	})
	return nil
}
