package proxy

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
)

// store keeps what is written at a path, in whichever form it comes. The acceptance tests have a real API server.
type store struct {
	mu      sync.Mutex
	objects map[string][]byte
	// users has the token of each write.
	users  map[string]bool
	events chan string
}

var discovered = map[string]string{
	"/api": `{"versions": ["v1"]}`, "/apis": `{"groups": []}`,
	"/api/v1": `{"groupVersion": "v1", "resources": [{"name": "configmaps", "kind": "ConfigMap"},
		{"name": "secrets", "kind": "Secret"}]}`,
}

func (s *store) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if request.URL.Query().Has("watch") {
		for {
			w.(http.Flusher).Flush()
			select {
			case name := <-s.events:
				fmt.Fprintf(w, `{"type": "ADDED", "object": {"apiVersion": "v1", "kind": "ConfigMap", `+
					`"metadata": {"name": %q}}}`, name)
			case <-request.Context().Done():
				return
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch path := request.URL.Path; {
	case discovered[path] != "":
		_, _ = io.WriteString(w, discovered[path])
	case request.Method == http.MethodPut:
		body, _ := io.ReadAll(request.Body)
		s.users[request.Header.Get("Authorization")] = true
		if strings.HasSuffix(path, "/refused") {
			w.WriteHeader(http.StatusUnprocessableEntity)
			fmt.Fprintf(w, `{"kind": "Status", "apiVersion": "v1", "code": 422, "reason": "Invalid", "message": %q}`,
				fmt.Sprint("it may not be ", decode(request.Header, body).Object["data"]))
			return
		}
		s.objects[path], _ = json.Marshal(decode(request.Header, body).Object)
		w.Header().Set("Content-Type", request.Header.Get("Content-Type"))
		_, _ = w.Write(body)
	case s.objects[path] != nil:
		_, _ = w.Write(s.objects[path])
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

// proxied gives a component's client, which speaks protobuf.
func proxied(t testing.TB) (*Recorder, kubernetes.Interface, *store) {
	g, s := NewWithT(t), &store{objects: map[string][]byte{}, users: map[string]bool{}, events: make(chan string, 1)}
	upstream := httptest.NewUnstartedServer(s)
	upstream.EnableHTTP2 = true
	upstream.StartTLS()
	t.Cleanup(upstream.Close)
	key, err := x509.MarshalPKCS8PrivateKey(upstream.TLS.Certificates[0].PrivateKey)
	g.Expect(err).To(Succeed())
	cluster := Cluster{
		Certificate: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: upstream.Certificate().Raw}),
		Key:         pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
	}
	config := rest.Config{Host: upstream.URL, BearerToken: "lab", QPS: -1}
	config.CAData, cluster.Config = cluster.Certificate, &config
	recorder, err := NewRecorder(t.TempDir(), "probe-")
	g.Expect(err).To(Succeed())
	t.Cleanup(recorder.Close)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	g.Expect(err).To(Succeed())
	g.Expect(recorder.Serve(listener, cluster)).Error().To(Succeed())
	own := config
	own.Host, own.BearerToken = "https://"+listener.Addr().String(), "component"
	return recorder, kubernetes.NewForConfigOrDie(&own), s
}

func requestsOf(t testing.TB, r *Recorder) []labinfo.Request {
	all, err := r.ReadRequests(labinfo.Places{})
	NewWithT(t).Expect(err).To(Succeed())
	return all
}
