// Package socket lets this program's processes call each other over a Unix socket, which needs no network.
package socket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/rpc"
	"net/rpc/jsonrpc"
	"sync"
)

const service = "Service"

// None is the argument or the reply of a call that has none.
type None struct{}

// Serve takes connections until ctx ends, and returns once each has ended. Every connection gets a receiver of its
// own, whose exported methods are the calls, as for net/rpc. Its context ends with the connection, and so does end.
func Serve[T any](ctx context.Context, listener net.Listener, open func(context.Context) (_ T, end func())) {
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	var serving sync.WaitGroup
	defer serving.Wait()
	for {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		serving.Go(func() {
			ctx, hungUp := context.WithCancel(ctx)
			defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
			receiver, end := open(ctx)
			defer end()
			calls := rpc.NewServer()
			if err := calls.RegisterName(service, receiver); err != nil {
				panic(err) // The receiver has no calls.
			}
			calls.ServeCodec(jsonrpc.NewServerCodec(watched{connection, hungUp}))
		})
	}
}

// watched reports the end of a connection, which net/rpc does only once every call has returned.
type watched struct {
	net.Conn
	hungUp func()
}

func (w watched) Read(into []byte) (int, error) {
	n, err := w.Conn.Read(into)
	if err != nil {
		w.hungUp()
	}
	return n, err
}

// ErrGone is wrapped by the error of a call that the other process could not answer.
var ErrGone = errors.New("its process has ended")

// Client is one connection.
type Client struct{ calls *rpc.Client }

// Dial connects to a socket's path.
func Dial(path string) (*Client, error) {
	calls, err := jsonrpc.Dial("unix", path)
	return &Client{calls}, err
}

// Close ends the connection.
func (c *Client) Close() { _ = c.calls.Close() }

// Call waits for the reply, or for ctx to end.
func Call[Reply, Argument any](ctx context.Context, c *Client, method string, argument Argument) (Reply, error) {
	var reply, none Reply
	select {
	case done := <-c.calls.Go(service+"."+method, argument, &reply, nil).Done:
		_, broken := errors.AsType[*net.OpError](done.Error)
		if broken || errors.Is(done.Error, rpc.ErrShutdown) || errors.Is(done.Error, io.ErrUnexpectedEOF) {
			return none, ErrGone
		}
		return reply, done.Error
	case <-ctx.Done():
		return none, fmt.Errorf("stopped waiting for the lab: %w", context.Cause(ctx))
	}
}
