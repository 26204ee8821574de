package launcher

import (
	"context"
	"fmt"
	"os"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
)

const (
	// auditLimit is about 250,000 requests. The judges need them all, so that log cannot lose its beginning.
	auditLimit = 256 << 20
	auditPoll  = time.Second
)

// credentialOf returns the id under which the audit log has a token's requests.
func credentialOf(ctx context.Context, cluster *plane.Plane, token string) (string, error) {
	review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}
	err := cluster.Create(ctx, review)
	return labinfo.Credential(review.Status.User), err
}

// limitRequests returns an error once an audit log has grown by its limit, and nil when ctx ends.
func limitRequests(ctx context.Context, program, auditLog string) error {
	size := func() int64 {
		if info, err := os.Stat(auditLog); err == nil {
			return info.Size()
		}
		return 0
	}
	for limit := size() + auditLimit; size() < limit; {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(auditPoll):
		}
	}
	return fmt.Errorf("%s was stopped, as the audit log had grown by %d MiB", program, auditLimit>>20)
}
