package lab

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/server/v3/embed"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/binaries"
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

// BenchmarkCleanHubs gives cases an API server with Hive's CRDs, from a new pool and from envtest. Each case leaves an
// object. No stop of a server is timed.
func BenchmarkCleanHubs(b *testing.B) {
	data := os.Getenv("REPRO_CONTRACT_DATA")
	if data == "" {
		b.Skip("needs upstream's data: set REPRO_CONTRACT_DATA")
	}
	crds := filepath.Join(data, "component-crds/hive/config/crds")
	g, etcd := NewWithT(b), filepath.Join(b.TempDir(), "etcd")
	self, err := os.Executable()
	g.Expect(errors.Join(err, os.Symlink(self, etcd))).To(Succeed())
	servers := newBorrower(b, crds).want.Binaries
	use := func(config *rest.Config) {
		_, err := kubernetes.NewForConfigOrDie(config).CoreV1().Namespaces().
			Create(b.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "case"}}, metav1.CreateOptions{})
		g.Expect(err).NotTo(HaveOccurred())
	}
	for _, cases := range []int{1, 10} {
		b.Run(fmt.Sprint("pool/", cases), func(b *testing.B) {
			for b.Loop() {
				own := newBorrower(b, crds)
				for range cases {
					loan := own.borrow(b, func(err error) { b.Error(err) })
					use(loan.Config)
					loan.Return()
				}
				b.StopTimer()
				own.pool.Close()
				b.StartTimer()
			}
		})
		b.Run(fmt.Sprint("envtest/", cases), func(b *testing.B) {
			for b.Loop() {
				for range cases {
					env := &envtest.Environment{
						CRDDirectoryPaths: []string{crds}, ErrorIfCRDPathMissing: true, UseExistingCluster: new(false),
						ControlPlane: envtest.ControlPlane{
							Etcd:      &envtest.Etcd{Path: etcd},
							APIServer: &envtest.APIServer{Path: servers.Path(binaries.APIServer)},
						},
					}
					config, err := env.Start()
					g.Expect(err).NotTo(HaveOccurred())
					use(config)
					b.StopTimer()
					g.Expect(env.Stop()).To(Succeed())
					b.StartTimer()
				}
			}
		})
	}
}
