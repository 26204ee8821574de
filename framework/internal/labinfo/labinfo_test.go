package labinfo

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/component"
)

func TestACaseSeesOnlyTheRequestsOfItsOwnProgram(t *testing.T) {
	g, audit := NewWithT(t), Audit{Dir: t.TempDir()}
	// Each token makes one request, about an object of its own name.
	requests := func(own string, since time.Time, tokens ...string) ([]Request, error) {
		var log strings.Builder
		for _, token := range tokens {
			fmt.Fprintf(&log, `{"requestReceivedTimestamp": %q, "objectRef": {"resource": "pods", "name": %q}, `+
				`"user": {"username": "system:serviceaccount:a:b", `+
				`"extra": {"authentication.kubernetes.io/credential-id": [%[2]q]}}}`+"\n",
				since.Format(time.RFC3339Nano), token)
		}
		g.Expect(os.WriteFile(filepath.Join(audit.Dir, "lab.log"), []byte(log.String()), 0o600)).To(Succeed())
		info := &Info{Audits: []string{"lab.log"}, Credentials: []string{own}}
		return audit.Requests(info, &component.Component{Namespace: "a", Name: "b"}, since)
	}
	now := time.Now()
	g.Expect(requests("mine", now, "theirs", "mine", "theirs")).To(ConsistOf(HaveField("Name", "mine")))
	// The next case finds a log that has begun again.
	g.Expect(requests("next", now.Add(time.Second), "next")).To(ConsistOf(HaveField("Name", "next")))
}

func TestAFullDiskIsNamed(t *testing.T) {
	g, full := NewWithT(t), MatchError(HavePrefix("the disk that holds /lab is full"))
	g.Expect(checkRoom("/lab", syscall.Statfs_t{Bsize: 4096, Blocks: 1e6, Bavail: 100})).To(full)
	g.Expect(checkRoom("/lab", syscall.Statfs_t{Bsize: 4096, Blocks: 1e6, Bavail: 1e5, Files: 9})).To(full)
	g.Expect(checkRoom("/lab", syscall.Statfs_t{Bsize: 4096, Blocks: 1e6, Bavail: 1e5})).To(Succeed())
	g.Expect(checkRoom("/lab", syscall.Statfs_t{})).To(Succeed())
}
