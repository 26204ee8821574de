package supervisor

import (
	"os"
	"syscall"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/internal/reexec"
)

// Child is the main function of JobRole. It ends if its parent dies.
func Child(startLab spec.StartLab) error {
	batch, orphaned, err := reexec.Receive[spec.Batch]()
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
	spec.Suite{Batch: batch, StartLab: startLab, Progress: os.Stderr}.Run()
	return nil
}
