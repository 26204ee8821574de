package lab

import (
	"context"
	"errors"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/binaries"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/pool"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
)

func TestMain(m *testing.M) {
	playEtcd()
	if err := isolate.Enter(); err != nil {
		log.Fatal(err)
	}
	if poolRole.Is() {
		if err := Roles()[poolRole](); err != nil {
			log.Fatal(err)
		}
		return
	}
	m.Run()
}

// borrower has a pool of its own, and one sort of server to ask it for.
type borrower struct {
	pool *Pool
	cfg  config.Config
	host *plane.Host
	want pool.Want
}

var newest = facts.Of(release.Version{})

// newBorrower asks for the CRDs of a folder, or else for one schemaless kind.
func newBorrower(t testing.TB, crds string) *borrower {
	if os.Getenv("REPRO_TEST_LAB") == "" {
		t.Skip("starts a lab: run make test, or set REPRO_TEST_LAB=1")
	} else if err := isolate.Check(t.Context()); errors.Is(err, isolate.ErrForbidden) {
		t.Skip(err)
	}
	g := NewWithT(t)
	store, err := binaries.NewStore("", io.Discard)
	g.Expect(err).NotTo(HaveOccurred())
	b := &borrower{
		pool: &Pool{Progress: io.Discard}, cfg: config.Defaults(config.TargetLab),
		host: &plane.Host{Dir: t.TempDir(), Binaries: store, Log: log.New(io.Discard, "", 0)},
	}
	t.Cleanup(b.pool.Close)
	servers, err := store.Get(t.Context(), newest.KubeMinor)
	g.Expect(err).NotTo(HaveOccurred())
	var kinds component.Kinds
	if crds == "" {
		kinds.Namespaced = []evidence.Kind{evidence.NodePools}
	}
	loaded, err := plane.ReadCRDs(crds, newest.Stream)
	g.Expect(err).NotTo(HaveOccurred())
	definitions, err := b.host.Definitions(newest, kinds, slices.Collect(maps.Values(loaded)))
	g.Expect(err).NotTo(HaveOccurred())
	b.want, err = pool.NewWant(servers, definitions)
	g.Expect(err).NotTo(HaveOccurred())
	return b
}

// borrow never uses a lab that the developer has up.
func (b *borrower) borrow(t testing.TB, failed func(error)) *pool.Loan {
	if b.pool.socket == "" {
		NewWithT(t).Expect(b.pool.start(t.Context(), b.cfg, ownSocket)).To(Succeed())
	}
	loan, err := pool.Borrow(context.Background(), b.pool.socket, b.want, b.host,
		plane.Options{Name: "hub", Stream: newest, Failed: failed})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return loan
}
