package isolate

import (
	"context"
	"io"
	"net"
)

// IsFree reports that nothing listens on a loopback port.
func IsFree(port int) bool {
	trial, err := net.Listen("tcp", loopback(port))
	return err == nil && trial.Close() == nil
}

// Forward serves a Unix socket on a free loopback port, until stop is called.
func Forward(socket string) (port int, stop func(), err error) {
	listener, err := net.Listen("tcp", loopback(0))
	if err != nil {
		return 0, nil, err
	}
	return portOf(listener), Relay(listener, "unix", socket), nil
}

// Relay joins each connection to a new one to address. stop closes the listener and every connection.
func Relay(listener net.Listener, network, address string) (stop func()) {
	return serve(listener, func(client net.Conn) { join(client, network, address) })
}

// serve handles each connection in the background, until the listener is closed.
func serve(listener net.Listener, handle func(net.Conn)) (stop func()) {
	serving, cancel := context.WithCancel(context.Background())
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer connection.Close()
				defer context.AfterFunc(serving, func() { _ = connection.Close() })()
				handle(connection)
			}()
		}
	}()
	return func() { cancel(); _ = listener.Close() }
}

// join returns once either end closes.
func join(client net.Conn, network, address string) {
	server, err := net.Dial(network, address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}
