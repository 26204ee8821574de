package supervisor

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// Interruptible returns a context that ends at the first request to stop. Until stop is called, no such request ends
// the process.
func Interruptible(ctx context.Context) (_ context.Context, stop func()) {
	outliveReader()
	requests := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		requests = append(requests, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, requests...)
}

// outliveReader makes a write to a closed pipe fail rather than kill: Ctrl-C also ends the tee in "repro run | tee
// log".
func outliveReader() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
