package bare

import (
	"crypto/rand"
	"net"
	"net/http"
	"path/filepath"
	"time"
)

// Server plays a neighbour that speaks HTTP, such as a cloud's API. The component gets its URL in a variable.
func Server(variable string, handler http.HandlerFunc) Option {
	return func(h *Hub) error {
		if h.handlers == nil {
			h.handlers = map[string]http.Handler{}
		}
		h.handlers[variable] = handler
		return nil
	}
}

// startServers listens on Unix sockets, since the lab may have another network.
func (h *Hub) startServers() error {
	h.order.Servers = map[string]string{}
	for variable, handler := range h.handlers {
		socket := filepath.Join(h.lab.Dir, rand.Text()[:8]+".sock")
		listener, err := net.Listen("unix", socket)
		if err != nil {
			return err
		}
		server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
		go func() { _ = server.Serve(listener) }()
		h.order.Servers[variable], h.servers = socket, append(h.servers, server)
	}
	return nil
}

func (h *Hub) stopServers() {
	for _, server := range h.servers {
		_ = server.Close()
	}
}
