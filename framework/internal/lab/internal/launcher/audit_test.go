package launcher

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
)

func TestACaseSeesOnlyTheRequestsOfItsOwnProgram(t *testing.T) {
	g, audit, file := NewWithT(t), Audit{}, filepath.Join(t.TempDir(), "audit.log")
	// Each token makes one request, about an object of its own name.
	requests := func(own string, since time.Time, tokens ...string) ([]labinfo.Request, error) {
		var log strings.Builder
		for _, token := range tokens {
			fmt.Fprintf(&log, `{"requestReceivedTimestamp": %q, "objectRef": {"resource": "pods", "name": %q}, `+
				`"user": {"username": "system:serviceaccount:a:b", `+
				`"extra": {"authentication.kubernetes.io/credential-id": [%[2]q]}}}`+"\n",
				since.Format(time.RFC3339Nano), token)
		}
		g.Expect(os.WriteFile(file, []byte(log.String()), 0o600)).To(Succeed())
		return audit.Requests([]Program{{Credential: own, Audits: []string{file}}}, since)
	}
	now := time.Now()
	g.Expect(requests("mine", now, "theirs", "mine", "theirs")).To(ConsistOf(HaveField("Name", "mine")))
	// The next case finds a log that has begun again.
	g.Expect(requests("next", now.Add(time.Second), "next")).To(ConsistOf(HaveField("Name", "next")))
}
