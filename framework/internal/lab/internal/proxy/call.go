package proxy

import (
	"bytes"
	"io"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
)

// call is a request about a resource.
type call struct {
	*http.Request
	at                                 time.Time
	verb, subresource, namespace, name string
	resource                           schema.GroupResource
	// body is a write's, and sent is the object in it, unless it is a patch.
	body []byte
	sent *unstructured.Unstructured
}

var verbs = map[string]string{
	http.MethodGet: "get", http.MethodPost: "create", http.MethodPut: "update", http.MethodPatch: "patch",
	http.MethodDelete: "delete",
}

// parse reads a request as an API server does. It gives nil for one that names no resource, such as discovery.
func parse(request *http.Request) (*call, error) {
	c, parts := &call{Request: request, at: time.Now()}, strings.Split(strings.Trim(request.URL.Path, "/"), "/")
	switch {
	case parts[0] == "api" && len(parts) > 2:
		parts = parts[2:]
	case parts[0] == "apis" && len(parts) > 3:
		c.resource.Group, parts = parts[1], parts[3:]
	default:
		return nil, nil
	}
	if parts[0] == "namespaces" && len(parts) > 1 {
		if c.namespace = parts[1]; len(parts) > 2 && parts[2] != "status" && parts[2] != "finalize" {
			parts = parts[2:]
		}
	}
	parts = append(parts, "", "")
	c.verb, c.resource.Resource, c.name, c.subresource = verbs[request.Method], parts[0], parts[1], parts[2]
	switch {
	case c.name == "" && c.verb == "get":
		c.readList()
	case c.name == "" && c.verb == "delete":
		c.verb = "deletecollection"
	}
	return c, c.readBody()
}

func (c *call) readList() {
	query := c.URL.Query()
	if c.verb = "list"; query.Has("watch") {
		if watches, err := strconv.ParseBool(query.Get("watch")); watches || err != nil {
			c.verb = "watch"
		}
	}
	if selector, err := fields.ParseSelector(query.Get("fieldSelector")); err == nil {
		c.name, _ = selector.RequiresExactMatch("metadata.name")
	}
}

func (c *call) readBody() (err error) {
	if !c.writes() || c.Body == nil {
		return nil
	}
	if c.body, err = io.ReadAll(c.Body); err != nil {
		return err
	}
	if c.verb == "create" || c.verb == "update" {
		if c.sent = decode(c.Header, c.body); c.name == "" && c.sent != nil {
			c.name = c.sent.GetName()
		}
	}
	return nil
}

// outgoing is a copy to send.
func (c *call) outgoing() *http.Request {
	request := c.Clone(c.Context())
	if c.body != nil {
		request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(c.body)), int64(len(c.body))
	}
	return request
}

func (c *call) writes() bool { return labinfo.Request{Verb: c.verb}.Writes() }

// stores reports a write that is part of the story: not a lease, an event, a review or a dry run.
func (c *call) stores() bool {
	return c.writes() && !c.URL.Query().Has("dryRun") &&
		!slices.Contains([]string{"leases", "events"}, c.resource.Resource) &&
		!slices.Contains([]string{"authentication.k8s.io", "authorization.k8s.io"}, c.resource.Group)
}

// hasFields reports a write whose answer is the new state of what its path names.
func (c *call) hasFields() bool {
	return c.verb == "create" && c.subresource == "" || (c.verb == "update" || c.verb == "patch") &&
		slices.Contains([]string{"", "status", "scale", "approval"}, c.subresource)
}

// objectPath is the path without a subresource.
func (c *call) objectPath() string {
	if c.subresource != "" {
		return path.Dir(c.URL.Path)
	}
	return c.URL.Path
}

func (c *call) isSecret() bool { return c.resource == schema.GroupResource{Resource: "secrets"} }

func (c *call) answered(code int) labinfo.Request {
	return labinfo.Request{
		At: c.at, Verb: c.verb, Resource: path.Join(c.resource.Resource, c.subresource), Namespace: c.namespace,
		Name: c.name, Code: code,
	}
}
