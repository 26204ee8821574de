package labinfo

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/ocp-repro/ocp-repro/framework/component"
)

// Request is one that a real component made.
type Request struct {
	At time.Time `json:"at"`
	// Verb is Kubernetes': get, list, watch, create, update, patch or delete.
	Verb string `json:"verb"`
	// Resource is like machinepools or machinepools/status.
	Resource  string `json:"resource"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	Code      int    `json:"code"`
	// credential is empty for ComponentUser, whose cluster is one case's own.
	credential string
}

// Writes reports a request that changes something, or tries to.
func (r Request) Writes() bool { return !slices.Contains([]string{"get", "list", "watch"}, r.Verb) }

// Object names what the request is about.
func (r Request) Object() string {
	resource, _, _ := strings.Cut(r.Resource, "/")
	return strings.TrimSpace(resource + " " + r.Name)
}

func (r Request) String() string {
	return fmt.Sprintf("%s %s %s (%d)", r.Verb, r.Resource, path.Join(r.Namespace, r.Name), r.Code)
}

// Audit reads the audit logs of a lab as they grow.
type Audit struct {
	// Dir is the lab's folder.
	Dir string
	// The rest is for the case that began at since.
	since    time.Time
	read     map[string]int64
	requests []Request
}

// Credential is the id of the token with which a user came.
func Credential(user authenticationv1.UserInfo) string {
	return strings.Join(user.Extra["authentication.kubernetes.io/credential-id"], ",")
}

// Requests returns those of the component's programs that info lists, since a time, oldest first.
func (a *Audit) Requests(info *Info, c *component.Component, since time.Time) (own []Request, err error) {
	if a.read == nil || !since.Equal(a.since) { // A bare hub empties its log between cases.
		a.since, a.read, a.requests = since, map[string]int64{}, nil
	}
	for _, name := range info.Audits {
		if LogName.MatchString(name) {
			err = errors.Join(err, a.readMore(name, "system:serviceaccount:"+c.Namespace+":"+c.Account()))
		}
	}
	for _, r := range a.requests {
		if r.credential == "" || slices.Contains(info.Credentials, r.credential) {
			own = append(own, r)
		}
	}
	slices.SortStableFunc(own, func(a, b Request) int { return a.At.Compare(b.At) })
	return own, err
}

func (a *Audit) readMore(name, account string) error {
	file, err := os.Open(filepath.Join(a.Dir, name))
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
		ref, user := event.ObjectRef, event.User.Username
		if ref.Resource != "" && (user == account || user == ComponentUser) &&
			!event.RequestReceivedTimestamp.Before(a.since) {
			a.requests = append(a.requests, Request{
				event.RequestReceivedTimestamp, event.Verb, path.Join(ref.Resource, ref.Subresource), ref.Namespace,
				ref.Name, event.ResponseStatus.Code, Credential(event.User),
			})
		}
	}
}
