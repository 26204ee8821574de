package pool

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
	"github.com/ocp-repro/ocp-repro/internal/socket"
)

// answerTimeout is for calls that a pool answers at once, unless its process is stopped.
const answerTimeout = 5 * time.Second

// Check says why a run cannot use the pool at a socket.
func Check(ctx context.Context, path string, isolated bool) error {
	client, err := socket.Dial(path)
	if err != nil {
		return socket.ErrGone
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	switch about, err := socket.Call[About](ctx, client, "About", socket.None{}); {
	case err != nil:
		return err
	case about.Edition != edition:
		return errors.New("another version of the suite started it")
	case isolated && !about.Isolated:
		return errors.New("it was started without isolation")
	}
	return nil
}

// Prepare returns once the pool has a server of that sort.
func Prepare(ctx context.Context, path string, want Want) error {
	client, err := socket.Dial(path)
	if err != nil {
		return err
	}
	defer client.Close()
	_, err = ask[socket.None](ctx, client, "Prepare", want)
	return err
}

func ask[Reply any](ctx context.Context, client *socket.Client, method string, want Want) (Reply, error) {
	reply, err := socket.Call[Reply](ctx, client, method, Want{Key: want.Key})
	if err != nil && err.Error() == errNeedsCRDs.Error() {
		return socket.Call[Reply](ctx, client, method, want)
	}
	return reply, err
}

// Loan is a server of a pool, on a loopback port of this process's network.
type Loan struct {
	*plane.Plane
	client *socket.Client
	stops  []func()
}

// Borrow returns once the server is clean. Its death is a failure of the plane.
func Borrow(ctx context.Context, path string, want Want, host *plane.Host, options plane.Options) (_ *Loan, err error) {
	l := &Loan{}
	if l.client, err = socket.Dial(path); err != nil {
		return nil, fmt.Errorf("reaching the pool: %w", err)
	}
	if err := l.open(ctx, want, host, options); err != nil {
		l.Return()
		return nil, fmt.Errorf("borrowing the %s from the pool: %w", options.Name, err)
	}
	l.Go(func(ctx context.Context) error {
		_, err := socket.Call[socket.None](ctx, l.client, "Watch", socket.None{})
		return fmt.Errorf("the pool has lost the %s: %w", options.Name, err)
	})
	return l, nil
}

func (l *Loan) open(ctx context.Context, want Want, host *plane.Host, options plane.Options) error {
	lent, err := ask[Lent](ctx, l.client, "Borrow", want)
	if err != nil {
		return err
	}
	listener, err := plane.Listen()
	if err != nil {
		return err
	}
	l.stops = append(l.stops, isolate.Relay(listener, "unix", lent.Socket))
	l.Plane, err = host.Attach(ctx, want.Binaries, options, lent.Access, listener.Addr().(*net.TCPAddr).Port)
	return err
}

// WebhookPort gives a free port of this network that the server reaches under the same number.
func (l *Loan) WebhookPort(ctx context.Context) (int, error) {
	about, err := socket.Call[About](ctx, l.client, "About", socket.None{})
	if err == nil && about.Network == isolate.Network() {
		return plane.FreePort()
	}
	for err == nil {
		path, port := filepath.Join(filepath.Dir(l.Dir), rand.Text()[:8]+".sock"), 0
		if port, err = socket.Call[int](ctx, l.client, "Forward", path); err != nil || !isolate.IsFree(port) {
			continue
		}
		listener, err := net.Listen("unix", path)
		if err == nil {
			l.stops = append(l.stops, isolate.Relay(listener, "tcp", fmt.Sprint("127.0.0.1:", port)))
		}
		return port, err
	}
	return 0, err
}

// Return ends whatever the plane runs, and gives the server back.
func (l *Loan) Return() {
	if l.Plane != nil {
		l.Stop()
	}
	for _, stop := range l.stops {
		stop()
	}
	// Closing the connection would do too, but the next case could then ask before the pool has noticed.
	ctx, cancel := context.WithTimeout(context.Background(), answerTimeout)
	defer cancel()
	_, _ = socket.Call[socket.None](ctx, l.client, "Return", socket.None{})
	l.client.Close()
}
