package launcher

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"slices"
	"strings"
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

// Audit reads the audit logs of a lab as they grow.
type Audit struct {
	// The rest is for the case that began at since.
	since    time.Time
	read     map[string]int64
	requests []labinfo.Request
}

// Requests returns those of some programs since a time. Each call's list begins with the last one's.
func (a *Audit) Requests(programs []Program, since time.Time) ([]labinfo.Request, error) {
	if a.read == nil || !since.Equal(a.since) {
		a.since, a.read, a.requests = since, map[string]int64{}, nil
	}
	var errs []error
	for _, program := range programs {
		for _, name := range program.Audits {
			errs = append(errs, a.readMore(name, programs))
		}
	}
	return a.requests, errors.Join(errs...)
}

func (a *Audit) readMore(name string, programs []Program) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	for lines := bufio.NewReader(io.NewSectionReader(file, a.read[name], math.MaxInt64/2)); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) { // The rest of a line is yet to be written.
			return nil
		}
		var event struct {
			RequestReceivedTimestamp time.Time
			Verb                     string
			User                     authenticationv1.UserInfo
			ObjectRef                struct{ Resource, Subresource, Namespace, Name string }
			ResponseStatus           struct{ Code int }
		}
		if err := errors.Join(err, json.Unmarshal(line, &event)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		a.read[name] += int64(len(line))
		// That user's cluster is one case's own.
		own := event.User.Username == plane.ComponentUser ||
			slices.ContainsFunc(programs, func(p Program) bool { return p.Credential == credential(event.User) })
		if ref := event.ObjectRef; own && ref.Resource != "" && !event.RequestReceivedTimestamp.Before(a.since) {
			a.requests = append(a.requests, labinfo.Request{
				At: event.RequestReceivedTimestamp, Verb: event.Verb, Code: event.ResponseStatus.Code,
				Resource: path.Join(ref.Resource, ref.Subresource), Namespace: ref.Namespace, Name: ref.Name,
			})
		}
	}
}

// credential is the id of the token with which a user came. It tells apart programs that share an account.
func credential(user authenticationv1.UserInfo) string {
	return strings.Join(user.Extra["authentication.kubernetes.io/credential-id"], ",")
}

// credentialOf returns the id under which the audit log has a token's requests.
func credentialOf(ctx context.Context, cluster *plane.Plane, token string) (string, error) {
	review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}
	err := cluster.Create(ctx, review)
	return credential(review.Status.User), err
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
