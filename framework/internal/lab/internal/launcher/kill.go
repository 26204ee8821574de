package launcher

import (
	"context"
	"fmt"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/process"
)

// runUntilEnd runs a program, and starts it again as it was whenever a fault has had it killed. Each time it calls
// restarted, with the function that ends that fault.
func runUntilEnd(ctx context.Context, call Invocation, program *process.Program, restarted func(over func())) error {
	for {
		alive, kill := context.WithCancel(ctx)
		killed := make(chan func(), 1)
		go func() {
			defer close(killed)
			select {
			case over := <-call.Link.Kills():
				killed <- over
				kill()
			case <-alive.Done():
			}
		}()
		err := program.Run(alive)
		kill()
		over := <-killed
		if err != nil || over == nil || ctx.Err() != nil {
			return crashOf(call.Component.Name, err)
		} else if err := call.Link.DropLeases(ctx); err != nil {
			return fmt.Errorf("starting %s again: %w", program.Name, err)
		}
		restarted(over)
	}
}
