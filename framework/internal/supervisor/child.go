package supervisor

import (
	"os"
	"syscall"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab"
	"github.com/ocp-repro/ocp-repro/framework/internal/runner"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/internal/reexec"
)

// Child is the main function of JobRole. It ends if its parent dies.
func Child() error {
	batch, orphaned, err := reexec.Receive[schedule.Batch]()
	if err != nil {
		return err
	}
	outliveReader()
	go func() {
		<-orphaned
		// The whole group: this process leads it, and it holds any CLI that a spec is running.
		_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL)
		os.Exit(1)
	}()
	if batch.Config.Target == config.TargetLive {
		beat(batch.Config) // until this process ends
	}
	runner.Suite{Batch: batch, StartLab: lab.Start, Progress: os.Stderr}.Run()
	return nil
}
