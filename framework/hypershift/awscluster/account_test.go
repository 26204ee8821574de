package awscluster

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/topology"
)

// account is an AWS account with all that a cluster needs, and a hub in memory that runs in it.
type account struct {
	*WithT
	*awsapi.Account
	t           *testing.T
	env         *topology.Env
	hubInstance string
}

func newAccount(t *testing.T, zones string) *account {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	cfg := config.Defaults(config.TargetLive)
	a := &account{WithT: NewWithT(t), t: t, Account: awsapi.New(awsapi.Behaviour{Region: cfg.AWS.Region, Zones: zones})}
	server := httptest.NewServer(a.Handler())
	t.Cleanup(server.Close)
	cfg.RunID, cfg.BaseDomain, cfg.Timeouts.Poll = "run", "example.com", time.Millisecond
	cfg.AWS.Endpoint, cfg.AWS.RoleARN, cfg.AWS.Settle = server.URL, "cli", time.Millisecond
	cfg.AWS.CLI = filepath.Join(t.TempDir(), "hypershift")
	hub := fake.NewClientBuilder().WithScheme(apis.Scheme).WithObjects(hubInfrastructure()).Build()
	a.env = &topology.Env{
		Name: "job", Config: cfg.Clusters(), Hub: kube.Over(hub, ledger.Ledger{Dir: t.TempDir(), Run: cfg.RunID}),
	}
	a.add(awsapi.Resource{Kind: aws.HostedZone, Name: cfg.BaseDomain})
	a.add(awsapi.Resource{Kind: aws.Bucket, ID: "oidc"})
	a.add(awsapi.Resource{Kind: aws.Role, ID: cfg.AWS.RoleARN})
	a.hubInstance = a.add(awsapi.Resource{
		Kind: aws.EC2Instance, VPC: a.add(awsapi.Resource{Kind: aws.VPC}),
		Tags: map[string]string{aws.OwnerTag("hub"): aws.Owned},
	})
	return a
}

func (a *account) add(r awsapi.Resource) (id string) {
	created, err := a.Create(r)
	a.Expect(err).To(Succeed())
	return created.ID
}

func (a *account) playCLI(script string) {
	a.Expect(os.WriteFile(a.env.Config.AWS.CLI, []byte("#!/bin/sh\n"+script), 0o700)).To(Succeed())
}

// preflight has only the checks of the account.
func (a *account) preflight() (*Cluster, error) {
	cluster, err := New(a.env)
	a.Expect(err).To(Succeed())
	list, storage := &topology.Checklist{Env: a.env}, oidcStorage()
	storage.Data = map[string]string{"name": "oidc"}
	cluster.preflightAccount(a.t.Context(), list, "hub", storage)
	return cluster, list.Err()
}
