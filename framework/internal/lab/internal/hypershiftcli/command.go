// Package hypershiftcli stands in for the `hypershift` commands that create and destroy a cluster on AWS.
// Like the real program it runs in a process of its own, and reaches the hub and AWS only through their APIs.
package hypershiftcli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/internal/reexec"
)

// Role is the name under which the suite's binary is this CLI.
const Role reexec.Role = "repro-lab-hypershift"

// retryInterval is 5 s in the real CLI.
const retryInterval = 100 * time.Millisecond

// infraLabel is on every object that create applies.
const infraLabel = "hypershift.openshift.io/auto-created-for-infra"

// Main runs the CLI.
func Main() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := &cobra.Command{Use: "hypershift", SilenceUsage: true, SilenceErrors: true}
	parent := func(name string, children ...*cobra.Command) *cobra.Command {
		command := &cobra.Command{Use: name}
		command.AddCommand(children...)
		return command
	}
	root.AddCommand(parent("create", parent("cluster", createCommand())),
		parent("destroy", parent("cluster", destroyCommand()), parent("infra", destroyInfraCommand())))
	return root.ExecuteContext(ctx)
}

// target is the cluster that a command is about, and the way to it.
type target struct {
	name, namespace, infraID, region, baseDomain string
	sessionFile, roleARN                         string

	hub client.Client
	aws *aws.Client
	log io.Writer
}

func (t *target) command(run func(context.Context) error) *cobra.Command {
	command := &cobra.Command{Use: "aws", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		t.log = cmd.ErrOrStderr()
		if err := t.connect(cmd.Context()); err != nil {
			return err
		}
		return run(cmd.Context())
	}}
	flags := command.Flags()
	flags.StringVar(&t.namespace, "namespace", "clusters", "")
	flags.StringVar(&t.region, "region", "us-east-1", "")
	for name, value := range map[string]*string{
		"name": &t.name, "infra-id": &t.infraID, "base-domain": &t.baseDomain, "sts-creds": &t.sessionFile,
		"role-arn": &t.roleARN,
	} {
		flags.StringVar(value, name, "", "")
		cobra.CheckErr(command.MarkFlagRequired(name))
	}
	return command
}

func (t *target) connect(ctx context.Context) error {
	endpoint, kubeconfig := os.Getenv("AWS_ENDPOINT_URL"), os.Getenv("KUBECONFIG")
	if endpoint == "" || kubeconfig == "" {
		return errors.New("this stand-in works only on a lab, named by AWS_ENDPOINT_URL and KUBECONFIG")
	}
	saved, err := os.ReadFile(t.sessionFile)
	if err != nil {
		return err
	}
	var session aws.Session
	if err := json.Unmarshal(saved, &session); err != nil {
		return fmt.Errorf("reading %s: %w", t.sessionFile, err)
	}
	base, err := aws.New(ctx, aws.Options{Region: t.region, Endpoint: endpoint, Poll: retryInterval})
	if err != nil {
		return err
	}
	keys := session.Credentials
	user := base.WithCredentials(credentials.NewStaticCredentialsProvider(keys.AccessKeyID, keys.SecretAccessKey,
		keys.SessionToken))
	t.aws = user.WithCredentials(stscreds.NewAssumeRoleProvider(user.STS, t.roleARN))

	rest, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return err
	}
	rest.QPS = -1
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), hyperv1.AddToScheme(scheme)); err != nil {
		return err
	}
	t.hub, err = client.New(rest, client.Options{Scheme: scheme})
	return err
}

func (t *target) logf(format string, args ...any) { _, _ = fmt.Fprintf(t.log, format+"\n", args...) }
