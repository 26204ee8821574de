package supervisor

import (
	"os"
	"syscall"

	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/internal/reexec"
)

// verdictsAreStored ignores Ginkgo's failure: the supervisor reads the results, and a child's status only tells of a crash.
type verdictsAreStored struct{}

func (verdictsAreStored) Fail() {}

// Child is the main function of JobRole.
func Child(startLab spec.StartLab) error {
	plan, err := ReceivePlan()
	if err != nil {
		return err
	}
	spec.Suite{Plan: plan, StartLab: startLab, Progress: os.Stderr, Quiet: true}.Run(verdictsAreStored{})
	return nil
}

// ReceivePlan reads what the parent asks of this process, and ends the process if the parent dies.
func ReceivePlan() (spec.Plan, error) {
	plan, orphaned, err := reexec.Receive[spec.Plan]()
	if err != nil {
		return plan, err
	}
	outliveReader()
	go func() {
		<-orphaned
		// The whole group: this process leads it, and it holds any CLI that a spec is running.
		_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL)
		os.Exit(1)
	}()
	return plan, nil
}
