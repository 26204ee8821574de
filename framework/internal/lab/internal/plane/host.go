// Package plane runs real Kubernetes control planes on loopback, and the loops of the stand-ins that act on them.
package plane

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/url"
	"os"
	"path/filepath"

	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"go.uber.org/zap"
	"k8s.io/client-go/util/keyutil"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/binaries"
)

// Host is what a lab's control planes share: a private folder, one etcd and one certificate.
type Host struct {
	Dir      string
	Binaries binaries.Store
	// CRDs is a folder of real definitions, or empty.
	CRDs string
	Log  *log.Logger

	etcd             *embed.Etcd
	certificate, key []byte
}

func (h *Host) path(name string) string { return filepath.Join(h.Dir, name) }

// A socket in the private folder needs no port, and keeps other users of the machine out.
func (h *Host) etcdURL() url.URL { return url.URL{Scheme: "unix", Path: h.path("etcd.sock")} }

func init() { wal.SegmentSizeBytes = 8 << 20 } // etcd allocates two at once, of 64 MB by default.

// Open makes the keys and starts etcd.
func (h *Host) Open(ctx context.Context) error {
	certificate, key, err := loopbackPair()
	if err != nil {
		return err
	}
	signingKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	h.certificate, h.key = certificate, key
	if err := errors.Join(
		os.WriteFile(h.path("tls.crt"), certificate, 0o600),
		os.WriteFile(
			h.path("tls.key"),
			key,
			0o600,
		),
		os.WriteFile(h.path("signing.key"), signingKey, 0o600),
	); err != nil {
		return err
	}
	config := embed.NewConfig()
	config.Dir, config.UnsafeNoFsync, config.EnableGRPCGateway = h.path("etcd"), true, false
	config.ListenClientUrls, config.ListenPeerUrls = []url.URL{h.etcdURL()}, nil
	// It keeps this many writes in memory, for other members to catch up on; there are none.
	config.SnapshotCount, config.SnapshotCatchUpEntries = 1000, 100
	config.TickMs, config.ElectionMs = 10, 100
	config.ZapLoggerBuilder = embed.NewZapLoggerBuilder(zap.NewNop())
	if h.etcd, err = embed.StartEtcd(config); err != nil {
		return fmt.Errorf("starting etcd: %w", err)
	}
	select {
	case <-h.etcd.Server.ReadyNotify():
		return nil
	case <-ctx.Done():
		return fmt.Errorf("starting etcd: %w", context.Cause(ctx))
	}
}

// Close stops etcd. Stop the planes first.
func (h *Host) Close() {
	if h.etcd != nil {
		h.etcd.Close()
	}
}
