package payload

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
)

func TestAWrapperIsKnownByTheProgramBehindIt(t *testing.T) {
	g, old, fixed := NewWithT(t), filepath.Join(t.TempDir(), "my builds"), t.TempDir()
	g.Expect(os.Mkdir(old, 0o700)).To(Succeed())
	build := func(dir, name, content string) config.Build {
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700)).To(Succeed())
		found, err := new(Store).Resolve(t.Context(), &component.Component{}, filepath.Join(dir, name))
		g.Expect(err).To(Succeed())
		return found
	}
	program, err := os.ReadFile(os.Args[0])
	g.Expect(err).To(Succeed())
	before, after := build(old, "run.real", string(program)), build(fixed, "run.real", string(program)+"fixed")
	const beside = "#!/bin/sh\n" + `exec "$(dirname "$0")/run.real" "$@"`
	inner := build(fixed, "inner", beside)
	g.Expect(inner.Digest).To(Equal(after.Digest))
	for _, text := range []string{
		beside, "#!/bin/sh\n" + `exec "$0.real"`, "#!/bin/sh\n" + `cd "${0%/*}"; ./run.real`,
		"#!/bin/sh\n# not " + after.Path + "\nexec /usr/bin/env A=b '" + before.Path + "'",
	} {
		g.Expect(build(old, "run", text)).
			To(And(HaveField("Digest", before.Digest), HaveField("WrapperDigest", Not(BeEmpty()))), text)
	}
	outer := build(old, "outer", "#!/bin/sh\nexec "+inner.Path)
	g.Expect(outer.Digest).To(Equal(after.Digest))
	g.Expect(outer.CheckUnchanged()).To(Succeed())
	g.Expect(os.Chtimes(after.Path, time.Time{}, time.Unix(1e9, 0))).To(Succeed())
	g.Expect(outer.CheckUnchanged()).To(MatchError(HavePrefix(after.Path + " has changed")))
}
