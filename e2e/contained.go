package e2e

import (
	"net/url"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/onsi/ginkgo/v2"

	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
	"github.com/ocp-repro/ocp-repro/internal/reexec"
)

// containedRole is the test binary again, with the same flags, in a namespace.
const containedRole reexec.Role = "repro-suite"

// runContained stands between the ginkgo command and the suite, and returns the suite's exit status.
func runContained(plan spec.Plan) (int, error) {
	cmd, err := containedRole.Command()
	if err != nil {
		return 0, err
	}
	cmd.Args, cmd.Stdout, cmd.Stderr = append(cmd.Args, os.Args[1:]...), os.Stdout, os.Stderr
	options := isolate.Options{Publish: plan.Config.Keep}
	// Parallel processes report to a server of the ginkgo command's.
	if suiteConfig, _ := ginkgo.GinkgoConfiguration(); suiteConfig.ParallelTotal > 1 {
		server := url.URL{Host: strings.TrimPrefix(suiteConfig.ParallelHost, "http://")}
		port, err := strconv.Atoi(server.Port())
		if err != nil {
			return 0, err
		}
		options.Reach = []int{port}
	}
	release, err := isolate.Contain(cmd, options)
	if err != nil {
		return 0, err
	}
	defer release()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGUSR1)
	if _, err := reexec.Start(cmd, plan); err != nil {
		return 0, err
	}
	go func() {
		for received := range signals {
			_ = cmd.Process.Signal(received)
		}
	}()
	if _ = cmd.Wait(); !cmd.ProcessState.Exited() {
		return report.ExitInconclusive, nil
	}
	return cmd.ProcessState.ExitCode(), nil
}
