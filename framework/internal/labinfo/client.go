package labinfo

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/internal/orphan"
	"github.com/ocp-repro/ocp-repro/internal/socket"
)

// Socket is in a lab's folder.
const Socket = "lab.sock"

// Marker names the ConfigMap by which a lab's hub never passes for a cloud. Under MarkerKey it has the lab's folder.
var Marker = client.ObjectKey{Namespace: "kube-public", Name: "ocp-repro-lab"}

const MarkerKey = "folder"

// Client is a job's connection to its lab. Whatever the job has opened there ends with it.
type Client struct {
	// Dir is the lab's folder.
	Dir  string
	conn *socket.Client

	mu sync.Mutex
	// requests are those that the lab has given for a query.
	query    Query
	requests []Request
	places   Places
}

// Dial connects to the lab that has a folder.
func Dial(dir string) (*Client, error) {
	conn, err := socket.Dial(filepath.Join(dir, Socket))
	if err != nil {
		return nil, fmt.Errorf("reaching the lab: %w", err)
	}
	return &Client{Dir: dir, conn: conn}, nil
}

// Behind connects to the lab that a hub belongs to. It gives nil for a real hub.
func Behind(ctx context.Context, hub client.Reader) (*Client, error) {
	var marker corev1.ConfigMap
	if err := hub.Get(ctx, Marker, &marker); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("asking whether the hub is a lab: %w", err)
	} else if err != nil {
		return nil, nil
	}
	// The name comes from a cluster, and must lead to no other socket.
	if dir := marker.Data[MarkerKey]; orphan.IsOwnHome(dir) {
		return Dial(dir)
	}
	return nil, fmt.Errorf("the ConfigMap %s says that the hub is a lab, and not one that you have started with "+
		"this version on this machine", Marker)
}

// Query is about one component in the hub and the guests of a namespace.
type Query struct {
	Namespace, Component string
	// Since is the start of the case.
	Since time.Time
}

// Info is what holds for the hub and for the guests of one namespace.
func (c *Client) Info(ctx context.Context, namespace string) (Info, error) {
	return socket.Call[Info](ctx, c.conn, "Info", namespace)
}

// AwaitCause returns once Info has the death of any hub that has stopped answering. A request notices that first.
func (c *Client) AwaitCause(ctx context.Context, namespace string) error {
	_, err := socket.Call[socket.None](ctx, c.conn, "AwaitCause", namespace)
	return err
}

// Log is the end of one, unmasked.
type Log struct{ Name, Text string }

// Logs are the component's or, for a query without one, all that the lab has.
func (c *Client) Logs(ctx context.Context, query Query) ([]Log, error) {
	return socket.Call[[]Log](ctx, c.conn, "Logs", query)
}

// Open borrows clean servers for a case on a bare hub, and starts the component's neighbours.
func (c *Client) Open(ctx context.Context, order Order) (Opened, error) {
	return socket.Call[Opened](ctx, c.conn, "Open", order)
}

// Start starts the case's component, after ending it if it runs. It gives the component's values once that is ready.
func (c *Client) Start(ctx context.Context, settings Settings) (map[string]string, error) {
	return socket.Call[map[string]string](ctx, c.conn, "Start", settings)
}

// Metrics is what the case's component serves at /metrics.
func (c *Client) Metrics(ctx context.Context) (string, error) {
	return socket.Call[string](ctx, c.conn, "Metrics", socket.None{})
}

// Return ends what Open and Start began, and gives the servers back.
func (c *Client) Return(ctx context.Context) error {
	_, err := socket.Call[socket.None](ctx, c.conn, "Return", socket.None{})
	return err
}
