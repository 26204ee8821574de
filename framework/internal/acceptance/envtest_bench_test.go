package acceptance_test

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.etcd.io/etcd/server/v3/embed"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// playEtcd gives envtest the etcd that the lab embeds, if this process has that name.
func playEtcd() {
	if filepath.Base(os.Args[0]) != "etcd" {
		return
	}
	config := embed.NewConfig()
	config.UnsafeNoFsync, config.ListenPeerUrls = true, nil
	for _, arg := range os.Args[1:] {
		switch name, value, _ := strings.Cut(arg, "="); name {
		case "--help":
			os.Exit(0)
		case "--data-dir":
			config.Dir = value
		case "--listen-client-urls":
			config.ListenClientUrls = []url.URL{{Scheme: "http", Host: strings.TrimPrefix(value, "http://")}}
		}
	}
	config.TickMs, config.ElectionMs = 10, 100
	if _, err := embed.StartEtcd(config); err != nil {
		panic(err)
	}
	select {}
}

// BenchmarkBareHub starts an API server with Hive's CRDs, with the lab and with envtest.
func BenchmarkBareHub(b *testing.B) {
	needsNamespaces(b)
	source := contractData(b, "component-crds", "hive")
	up := func() *process {
		lab := start(b, "lab", "up", "--release", "4.21", "--component", "hive=/bin/true", "--source", "hive="+source)
		promptly := wait.WithPace(b.Context(), wait.Pace{Interval: 5 * time.Millisecond})
		must(b, wait.For(promptly, "the lab", patience, func(context.Context) error {
			if !strings.Contains(lab.output(), "The lab is up") {
				return errors.New(lab.output())
			}
			return nil
		}))
		return lab
	}
	up().stop() // It has fetched the servers.
	cache, err := os.UserCacheDir()
	must(b, err)
	servers, _ := filepath.Glob(filepath.Join(cache, "ocp-repro/kubernetes/1.34.*/kube-apiserver"))
	etcd := filepath.Join(b.TempDir(), "etcd")
	must(b, os.Symlink(program(), etcd))

	b.Run("lab", func(b *testing.B) {
		for b.Loop() {
			lab := up()
			b.StopTimer()
			lab.stop()
			b.StartTimer()
		}
	})
	b.Run("envtest", func(b *testing.B) {
		for b.Loop() {
			env := &envtest.Environment{
				CRDDirectoryPaths: []string{filepath.Join(source, "config/crds")}, ErrorIfCRDPathMissing: true,
				UseExistingCluster: new(false),
				ControlPlane: envtest.ControlPlane{
					Etcd: &envtest.Etcd{Path: etcd}, APIServer: &envtest.APIServer{Path: servers[0]},
				},
			}
			_, err := env.Start()
			b.StopTimer()
			must(b, errors.Join(err, env.Stop()))
			b.StartTimer()
		}
	})
}
