// Package proxy stands between a real component and its API servers. It records what the component asks and what each
// write changes, and injects faults. The component keeps its own credentials, and so its identity and rights.
package proxy

import (
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"k8s.io/client-go/rest"
)

// Cluster is an API server.
type Cluster struct {
	// Config is the lab's own, with which the proxy reads an object before a write.
	Config *rest.Config
	// Certificate and Key are what the proxy serves with.
	Certificate, Key []byte
	Spoke            bool
}

// server is the way to one cluster.
type server struct {
	Cluster
	recorder *Recorder
	// next adds no credentials to a request, and lab adds the lab's.
	next  http.RoundTripper
	lab   *rest.RESTClient
	kinds *kinds
}

// Serve leads a listener to a cluster, until the recorder is closed.
func (r *Recorder) Serve(listener net.Listener, cluster Cluster) (port int, err error) {
	target, urlErr := url.Parse(cluster.Config.Host)
	pair, pairErr := tls.X509KeyPair(cluster.Certificate, cluster.Key)
	trust, trustErr := rest.TLSConfigFor(cluster.Config)
	kinds, kindsErr := newKinds(cluster.Config)
	if err := errors.Join(urlErr, pairErr, trustErr, kindsErr); err != nil {
		return 0, errors.Join(err, listener.Close())
	}
	transport := &http.Transport{TLSClientConfig: trust, ForceAttemptHTTP2: true, DisableCompression: true}
	s := &server{Cluster: cluster, recorder: r, next: transport, lab: kinds.client(), kinds: kinds}
	quiet := log.New(io.Discard, "", 0) // A client that goes away is no news.
	front := &http.Server{
		ReadHeaderTimeout: time.Minute, ErrorLog: quiet, TLSConfig: &tls.Config{Certificates: []tls.Certificate{pair}},
		Handler: &httputil.ReverseProxy{
			Transport: s, ErrorLog: quiet, BufferPool: buffers{},
			Rewrite: func(request *httputil.ProxyRequest) {
				request.SetURL(target)
				request.Out.Header.Del("Accept-Encoding") // The answers to writes are read.
			},
		},
	}
	go func() { _ = front.ServeTLS(listener, "", "") }()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.servers = append(r.servers, s)
	r.stops = append(r.stops, func() { _ = front.Close(); transport.CloseIdleConnections() })
	return listener.Addr().(*net.TCPAddr).Port, nil
}

// buffers spares the garbage of 32 KiB for each answer.
type buffers struct{}

const bufferSize = 32 << 10

var spare = sync.Pool{New: func() any { return new([bufferSize]byte) }}

func (buffers) Get() []byte       { return spare.Get().(*[bufferSize]byte)[:] }
func (buffers) Put(buffer []byte) { spare.Put((*[bufferSize]byte)(buffer)) }
