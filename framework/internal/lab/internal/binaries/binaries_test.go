package binaries

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
)

func storeServing(t *testing.T, program, checksummed string) (Store, *atomic.Int32) {
	downloads := &atomic.Int32{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".sha256") {
			fmt.Fprintf(w, "%x", sha256.Sum256([]byte(checksummed)))
			return
		}
		downloads.Add(1)
		fmt.Fprint(w, program)
	}))
	t.Cleanup(server.Close)
	return Store{Cache: t.TempDir(), Fetch: Download(server.URL), Progress: io.Discard}, downloads
}

func TestRunsThatStartTogetherFetchOnce(t *testing.T) {
	store, downloads := storeServing(t, "whole", "whole")
	var runs errgroup.Group
	for range 4 {
		runs.Go(func() error {
			set, err := store.Get(t.Context(), 33)
			if err != nil {
				return err
			}
			return complete(set.Dir)
		})
	}
	g := NewWithT(t)
	g.Expect(runs.Wait()).To(Succeed())
	g.Expect(downloads.Load()).To(BeEquivalentTo(len(programs)))
}

func TestADamagedDownloadIsNotKept(t *testing.T) {
	store, _ := storeServing(t, "who", "whole")
	g := NewWithT(t)
	g.Expect(store.Get(t.Context(), 33)).
		Error().
		To(MatchError(ContainSubstring("does not match its published checksum")))
	g.Expect(filepath.Glob(filepath.Join(store.Cache, "*", "*", "*"))).To(BeEmpty())
}

func TestAMinorThatCannotBeHadGivesTheNearest(t *testing.T) {
	store, _ := storeServing(t, "whole", "whole")
	NewWithT(t).Expect(store.Get(t.Context(), 36)).To(HaveField("Version", "1.34.3"))
}

func TestTheUsersOwnFolderMustBeComplete(t *testing.T) {
	NewWithT(t).Expect(Store{Own: t.TempDir()}.Get(t.Context(), 33)).Error().
		To(MatchError(ContainSubstring("has no executable kube-apiserver")))
}
