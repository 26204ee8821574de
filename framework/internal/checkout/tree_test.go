package checkout

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestSubmodulesAreOnlyReadAndLeaveNothingInTheNextBuild(t *testing.T) {
	library, r := newRepository(t), newRepository(t)
	library.commit("library.txt", "library")
	r.do("-c", "protocol.file.allow=always", "submodule", "add", library.dir, "lib")
	r.commit("a.txt", "1")
	// The submodule's index is out of date, so that git would refresh it.
	r.Expect(os.Chtimes(filepath.Join(r.dir, "lib/library.txt"), time.Time{}, time.Unix(1e9, 0))).To(Succeed())
	r.write("lib/config/crd.yaml", "edited")
	before := r.files()
	fetching := r.open(`git -c protocol.file.allow=always submodule update --init && touch lib/made &&
		cp lib/library.txt "$OUT" && chmod +x "$OUT"`)
	r.Expect(r.built(fetching, ".")).To(Equal("library"))
	r.Expect(r.files()).To(Equal(before))
	r.Expect(string(r.progress.Contents())).To(ContainSubstring(`uncommitted changes in the submodules ["lib"]`))

	looking := r.open(`{ ls -A lib; git config submodule.lib.url; } > "$OUT"; chmod +x "$OUT"`)
	r.Expect(r.built(looking, "HEAD")).To(BeEmpty())

	r.commit("a.txt", "2")
	r.Expect(r.built(fetching, "HEAD")).To(Equal("library"))
	r.do("rm", "--force", "lib")
	r.commit("lib/own.txt", "a plain folder now")
	r.Expect(r.built(looking, "HEAD")).To(Equal("own.txt\n"))
}
