package isolate

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync"
)

// Connections cross the border through Unix sockets, which belong to no network namespace.
const (
	publishSocket = "publish"
	inwardPrefix  = "in-" // served inside, for a port of the namespace
)

// border is the host's side.
type border struct {
	dir       string
	mutex     sync.Mutex
	listeners []net.Listener
}

// closedBorder stands for the folder of a namespace that has no opening, and so needs none.
const closedBorder = "closed"

func openBorder() (*border, error) {
	dir, err := os.MkdirTemp("", "repro-net-")
	if err != nil {
		return nil, err
	}
	b := &border{dir: dir}
	requests, err := b.listen("unix", filepath.Join(b.dir, publishSocket))
	if err != nil {
		b.close()
		return nil, err
	}
	serve(requests, b.publish)
	return b, nil
}

func (b *border) listen(network, address string) (net.Listener, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	listener, err := net.Listen(network, address)
	if err == nil {
		b.listeners = append(b.listeners, listener)
	}
	return listener, err
}

// publish answers with a free port of the host. The host chooses it, so two namespaces never want the same one.
func (b *border) publish(request net.Conn) {
	listener, err := b.listen("tcp", loopback(0))
	if err != nil {
		return
	}
	port := portOf(listener)
	Relay(listener, "unix", socket(b.dir, inwardPrefix, port))
	_, _ = fmt.Fprintln(request, port)
}

func (b *border) close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, listener := range b.listeners {
		_ = listener.Close()
	}
	_ = os.RemoveAll(b.dir)
}

// PublishedPort returns a free loopback port that the host reaches under the
// same number while this process lives. It returns 0 if this process is not
// contained, or its namespace publishes nothing.
func PublishedPort() (int, error) {
	dir := os.Getenv(dirVariable)
	if !Inside() || dir == closedBorder {
		return 0, nil
	}
	for {
		port, err := requestPort(dir)
		if err != nil {
			return 0, fmt.Errorf("asking the host for a port: %w", err)
		}
		if !IsFree(port) {
			continue // free on the host, but taken in here
		}
		listener, err := net.Listen("unix", socket(dir, inwardPrefix, port))
		if err != nil {
			return 0, err
		}
		Relay(listener, "tcp", loopback(port))
		return port, nil
	}
}

func requestPort(dir string) (port int, err error) {
	host, err := net.Dial("unix", filepath.Join(dir, publishSocket))
	if err != nil {
		return 0, err
	}
	defer host.Close()
	_, err = fmt.Fscanln(host, &port)
	return port, err
}

func socket(dir, prefix string, port int) string {
	return filepath.Join(dir, prefix+strconv.Itoa(port))
}
func loopback(port int) string         { return "127.0.0.1:" + strconv.Itoa(port) }
func portOf(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }
