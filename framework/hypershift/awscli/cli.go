// Package awscli creates and destroys hosted clusters on AWS with the hypershift CLI.
package awscli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/wait"
	"github.com/ocp-repro/ocp-repro/internal/orphan"
	"github.com/ocp-repro/ocp-repro/internal/redact"
)

const (
	// interruptGrace is how long the CLI has to end after SIGINT.
	interruptGrace = 5 * time.Second
	keptLines      = 3
	longestLine    = 1 << 20
)

// CLI is the hypershift program, aimed at one hub and one account.
type CLI struct {
	// Program is a path, or a name to look up in PATH.
	Program    string
	Kubeconfig string
	AWS        *aws.Client
	// RoleARN is the role that the CLI assumes.
	RoleARN string
	// ClusterGrace bounds the wait for the HostedCluster to go, and InfraGrace the deletion of what the CLI made in
	// AWS.
	ClusterGrace, InfraGrace time.Duration
	// OnAddress, if set, hears of each Elastic IP as soon as the CLI has allocated it, which is before it has a tag.
	OnAddress func(id string)
}

// Create returns once the infrastructure, the HostedCluster and its NodePool exist.
func (c CLI) Create(ctx context.Context, cluster Cluster) error {
	return c.run(ctx, func(sessionFile string) []string { return cluster.CreateArguments(c.RoleARN, sessionFile) })
}

// Destroy removes the HostedCluster, if there is one, and everything with the infra ID. It does not ask whose that is.
func (c CLI) Destroy(ctx context.Context, cluster Identity) error {
	if c.ClusterGrace <= 0 || c.InfraGrace <= 0 {
		return errors.New("destroy needs both grace periods")
	}
	return c.run(ctx, func(sessionFile string) []string {
		return cluster.DestroyArguments(c.RoleARN, sessionFile, c.ClusterGrace, c.InfraGrace)
	})
}

// DestroyInfra removes what has the infra ID in AWS, except for IAM, whatever state the HostedCluster is in.
func (c CLI) DestroyInfra(ctx context.Context, cluster Identity) error {
	if c.InfraGrace <= 0 {
		return errors.New("destroy needs a grace period")
	}
	return c.run(ctx, func(sessionFile string) []string {
		return cluster.DestroyInfraArguments(c.RoleARN, sessionFile, c.InfraGrace)
	})
}

// FailedError is a run of the CLI that started and did not succeed.
type FailedError struct {
	Verb string
	Err  error
	// Output is the CLI's last lines and its last refusal, without credentials.
	Output []string
}

func (e *FailedError) Error() string {
	return fmt.Sprintf("hypershift %s: %v: %s", e.Verb, e.Err, strings.Join(e.Output, "; "))
}

func (e *FailedError) Unwrap() error { return e.Err }

var refusal = regexp.MustCompile(`ExpiredToken|RequestExpired|InvalidClientTokenId|AuthFailure|AccessDenied|` +
	`UnauthorizedOperation|Unauthorized|is forbidden`)

// Refused reports whether the CLI failed for its credentials, which says nothing about the cluster.
func (e *FailedError) Refused() bool { return slices.ContainsFunc(e.Output, refusal.MatchString) }

// run gives each run a new STS session, in a file that not even SIGKILL leaves behind.
func (c CLI) run(ctx context.Context, arguments func(sessionFile string) []string) error {
	session, err := c.AWS.NewSession(ctx)
	if err != nil {
		return err
	}
	content, err := json.Marshal(session)
	if err != nil {
		return err
	}
	redact.Learn("", content)
	cmd := exec.CommandContext(ctx, c.Program)
	file, discard, err := handOver(cmd, content)
	if err != nil {
		return fmt.Errorf("saving the STS session: %w", err)
	}
	defer discard()
	cmd.Args = append(cmd.Args, arguments(file)...)
	cmd.Env = c.environment()
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, interruptGrace
	output, sink := io.Pipe()
	cmd.Stdout, cmd.Stderr = sink, sink
	// An orphaned CLI would go on creating what a later cleanup is deleting. The kernel ties its life to this thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = orphan.Prevent(&syscall.SysProcAttr{})
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("starting the hypershift CLI: %w", err)
	}
	lastLines := make(chan []string)
	go func() { lastLines <- c.relay(ctx, output) }()
	err = cmd.Wait()
	_ = sink.Close()
	if last := <-lastLines; err != nil {
		return &FailedError{Verb: cmd.Args[1], Err: errors.Join(context.Cause(ctx), err), Output: last}
	}
	return nil
}

// environment names the hub in KUBECONFIG, because the CLI has --kubeconfig only from 5.0.
func (c CLI) environment() []string {
	environment := append(os.Environ(), "KUBECONFIG="+c.Kubeconfig)
	if endpoint := c.AWS.Options().Endpoint; endpoint != "" {
		environment = slices.DeleteFunc(environment,
			func(variable string) bool { return strings.HasPrefix(variable, "AWS_") })
		environment = append(environment, "AWS_ENDPOINT_URL="+endpoint, "AWS_EC2_METADATA_DISABLED=true")
	}
	// From 4.22 the CLI assumes its role before it applies --region.
	return append(environment, "AWS_REGION="+c.AWS.Options().Region)
}

var allocation = regexp.MustCompile(`Created elastic IP.*\b(eipalloc-[0-9a-f]+)`)

// relay logs the CLI's output without credentials, and returns the end of it.
func (c CLI) relay(ctx context.Context, output io.Reader) []string {
	var last, refused []string
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, longestLine)
	for lines.Scan() {
		if found := allocation.FindStringSubmatch(lines.Text()); found != nil && c.OnAddress != nil {
			c.OnAddress(found[1])
		}
		line := redact.Text(lines.Text())
		wait.Logf(ctx, "hypershift: %s", line)
		last = append(last[max(0, len(last)-keptLines+1):], line)
		if refusal.MatchString(line) {
			refused = []string{line}
		}
	}
	_, _ = io.Copy(io.Discard, output) // After a line too long to scan, the CLI must still be able to write.
	// Destroy names its cause only while it retries, and ends with the time-out.
	if slices.ContainsFunc(last, refusal.MatchString) {
		return last
	}
	return append(refused, last...)
}
