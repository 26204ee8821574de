package proxy

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// RoundTrip passes a request on, and records it before the component has the answer.
func (s *server) RoundTrip(request *http.Request) (*http.Response, error) {
	c, err := parse(request)
	if err != nil {
		return nil, err
	} else if c == nil {
		return s.next.RoundTrip(request)
	}
	s.recorder.tokens.LoadOrStore(request.Header.Get("Authorization"), true)
	var response *http.Response
	if s.recorder.isProbe(c.namespace + "/" + c.name) {
		response, err = s.next.RoundTrip(c.outgoing())
	} else if f := s.meet(c); f != nil {
		response, err = s.inject(c, f)
	} else {
		response, err = s.send(c, "")
	}
	code := http.StatusBadGateway // A request whose client has gone may still have been carried out.
	if err == nil {
		code = response.StatusCode
	}
	if s.recorder.requests.add(c.answered(code)); err == nil && c.verb == "watch" {
		response.Body = &laggingBody{response.Body, c, s}
	}
	return response, err
}

// send also adds a write, or a request that has met a fault, to the story.
func (s *server) send(c *call, fault verdict.FaultKind) (*http.Response, error) {
	if c.resource.Resource == "leases" && c.writes() {
		s.recorder.noteLease(s, c)
	}
	story := &s.recorder.story
	if fault == "" && (!c.stores() || !story.hasRoom(s.key(c))) {
		return s.next.RoundTrip(c.outgoing())
	}
	var before *unstructured.Unstructured
	if c.hasFields() && c.verb != "create" {
		if before = story.version(s.key(c), c.sent); before == nil {
			before = s.get(c.Context(), c.URL.Path)
		}
	}
	sent := time.Now()
	response, err := s.next.RoundTrip(c.outgoing())
	if err != nil {
		return nil, err
	}
	w := &write{at: sent, code: response.StatusCode, fault: fault}
	if c.writes() {
		body, err := io.ReadAll(response.Body)
		if _ = response.Body.Close(); err != nil {
			return nil, err
		}
		response.Body, w.size = io.NopCloser(bytes.NewReader(body)), len(body)
		s.read(c, w, before, decode(response.Header, body))
	}
	s.tell(c, w)
	return response, nil
}

// read takes from the answer to a write what it changed, or why it was refused.
func (s *server) read(c *call, w *write, before, answer *unstructured.Unstructured) {
	switch {
	case answer == nil:
	case w.code >= http.StatusBadRequest:
		w.refusal = refusal(answer, c.isSecret())
	case c.hasFields():
		if c.name == "" { // The server has made it up.
			c.name = answer.GetName()
		}
		if answer.GetKind() == "PartialObjectMetadata" {
			answer = s.get(c.Context(), c.URL.Path)
		}
		if w.changes = diff(before, answer); c.subresource != "scale" {
			w.object = answer
		}
	}
}

func (s *server) tell(c *call, w *write) {
	if w.object != nil {
		s.kinds.names.Store(c.resource, w.object.GetKind())
	}
	w.key, w.verb, w.subresource, w.server = s.key(c), c.verb, c.subresource, s
	s.recorder.story.add(w)
}

func (s *server) key(c *call) key { return key{c.resource, c.namespace, c.name, s.Spoke} }

// refusal gives of a Secret's only the fields at fault, since a message may quote what was sent.
func refusal(answer *unstructured.Unstructured, secret bool) string {
	var status metav1.Status
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(answer.Object, &status) // Otherwise it gives no reason.
	if !secret || status.Code == http.StatusForbidden || status.Code == http.StatusConflict ||
		status.Code == http.StatusNotFound {
		return status.Message
	}
	text := string(status.Reason)
	if status.Details != nil {
		for _, cause := range status.Details.Causes {
			text += ", " + cause.Field + ": " + string(cause.Type)
		}
	}
	return text
}

// inject does to a request what its fault says.
func (s *server) inject(c *call, f *fault) (*http.Response, error) {
	switch f.Kind {
	case verdict.Fail:
		s.tell(c, &write{at: c.at, fault: f.Kind})
		return failure(c, apierrors.NewInternalError(errors.New("the lab has failed this request"))), nil
	case verdict.Hold:
		select {
		case <-f.over:
		case <-c.Context().Done():
			s.tell(c, &write{at: c.at, fault: f.Kind})
			return nil, c.Context().Err()
		}
	case verdict.LagAfter:
		defer func() { time.AfterFunc(lagTime, f.end) }()
	}
	response, err := s.send(c, f.Kind)
	if f.Kind != verdict.LoseAnswer && f.Kind != verdict.KillAfter {
		return response, err
	} else if err == nil {
		_ = response.Body.Close()
	}
	if f.Kind == verdict.KillAfter {
		select {
		case s.recorder.kills <- f.end:
		case <-s.recorder.closed:
		}
		<-c.Context().Done()
	}
	return failure(c, apierrors.NewTimeoutError("the lab has lost the answer to this request", 0)), nil
}

// failure has no Retry-After, so a client does not try again by itself.
func failure(c *call, err *apierrors.StatusError) *http.Response {
	status := err.Status()
	status.APIVersion, status.Kind = "v1", "Status"
	body, _ := json.Marshal(status) // It is plain data.
	return &http.Response{
		StatusCode: int(status.Code), Header: http.Header{"Content-Type": {runtime.ContentTypeJSON}},
		Body: io.NopCloser(bytes.NewReader(body)), ContentLength: int64(len(body)), Request: c.Request,
	}
}
