package awscli_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/awscli"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// scripted returns a CLI that is a shell script, in which $session is the STS file, and a context that keeps its log.
func scripted(t *testing.T, script string) (context.Context, awscli.CLI, *[]string) {
	g := NewWithT(t)
	server := httptest.NewServer(awsapi.New(awsapi.Behaviour{}).Handler())
	t.Cleanup(server.Close)
	client, err := aws.New(t.Context(), aws.Options{Region: "us-east-1", Endpoint: server.URL})
	g.Expect(err).NotTo(HaveOccurred())
	program := filepath.Join(t.TempDir(), "hypershift")
	const prologue = "#!/bin/sh\nfor a; do case $a in --sts-creds=*) session=${a#*=};; esac; done\n"
	g.Expect(os.WriteFile(program, []byte(prologue+script), 0o700)).To(Succeed())
	var log []string
	ctx := wait.WithPace(t.Context(),
		wait.Pace{Log: func(line string) { log = append(log, strings.TrimPrefix(line, "hypershift: ")) }})
	return ctx, awscli.CLI{
		Program:      program,
		Kubeconfig:   "/hub",
		AWS:          client,
		RoleARN:      "role",
		ClusterGrace: time.Minute,
		InfraGrace:   time.Hour,
	}, &log
}

func TestArgumentsStayText(t *testing.T) {
	g := NewWithT(t)
	ctx, cli, log := scripted(t, `printf '%s\n' "$@"`)
	g.Expect(cli.Create(ctx, awscli.Cluster{
		PullSecret: "/my files/$HOME; it's.json", Annotations: map[string]string{"a": "memory=1Gi,cpu=1"},
	})).
		To(Succeed())
	g.Expect(*log).To(ContainElements("--pull-secret=/my files/$HOME; it's.json", "--annotations=a=memory=1Gi,cpu=1"))
}

func TestDestroyIsAlwaysBounded(t *testing.T) {
	g := NewWithT(t)
	ctx, cli, log := scripted(t, `printf '%s\n' "$@"`)
	g.Expect(cli.Destroy(ctx, awscli.Identity{})).To(Succeed())
	g.Expect(*log).To(ContainElements("--cluster-grace-period=1m0s", "--aws-infra-grace-period=1h0m0s"))
	g.Expect(*log).NotTo(ContainElement(HavePrefix("--force")))
	cli.InfraGrace = 0
	g.Expect(cli.Destroy(ctx, awscli.Identity{})).To(MatchError(ContainSubstring("both grace periods")))
}

func TestNoCredentialOutlivesTheRunOrReachesALog(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("AWS_SECRET_ACCESS_KEY", "the-users-own")
	t.Setenv("TMPDIR", t.TempDir())
	// Listed while the CLI runs, which is when SIGKILL could strike.
	ctx, cli, log := scripted(t, `echo "on disk: $(ls "$TMPDIR")"; cat "$session" >/dev/null; `+
		`echo "$KUBECONFIG $AWS_REGION $AWS_SECRET_ACCESS_KEY"; cat "$session"; echo ExpiredToken >&2; exit 1`)
	failed, ok := errors.AsType[*awscli.FailedError](cli.Destroy(ctx, awscli.Identity{}))
	g.Expect(ok).To(BeTrue())
	g.Expect(failed.Refused()).To(BeTrue())
	g.Expect(failed.Error()).To(ContainSubstring(
		`{"Credentials":{"AccessKeyId":"REDACTED","SecretAccessKey":"REDACTED","SessionToken":"REDACTED"`))
	g.Expect(*log).NotTo(ContainElement(ContainSubstring(awsapi.SessionSecretPrefix)))
	if runtime.GOOS == "linux" {
		g.Expect((*log)[0]).To(Equal("on disk: "))
	}
	g.Expect(os.ReadDir(os.TempDir())).To(BeEmpty())
	g.Expect((*log)[1]).To(Equal("/hub us-east-1 "))
}

func TestARefusalIsKeptThoughTheRunEndsInATimeOut(t *testing.T) {
	ctx, cli, _ := scripted(t,
		`echo "will retry: AccessDenied"; for i in 1 2 3; do echo "context deadline exceeded"; done; exit 1`)
	failed, ok := errors.AsType[*awscli.FailedError](cli.Destroy(ctx, awscli.Identity{}))
	NewWithT(t).Expect(ok && failed.Refused()).To(BeTrue())
}

func TestAnInterruptedRunHasEndedWhenItReturns(t *testing.T) {
	g := NewWithT(t)
	ctx, cli, _ := scripted(t, `trap 'echo interrupted; exit 1' INT; echo ready; while :; do sleep 0.05; done`)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	err := cli.Create(wait.WithPace(ctx, wait.Pace{Log: func(string) { cancel() }}), awscli.Cluster{})
	g.Expect(err).To(And(MatchError(context.Canceled), MatchError(ContainSubstring("interrupted"))))
}
