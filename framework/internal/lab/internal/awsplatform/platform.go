// Package awsplatform stands in for HyperShift on AWS: an account, a management cluster whose nodes are its instances,
// control planes whose pods run on those nodes, and their workers.
package awsplatform

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/hypershiftcli"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/machineapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

// The kinds that this platform needs on the hub.
var (
	Namespaced = append([]evidence.Kind{
		evidence.ControlPlaneComponents, evidence.CAPIMachineDeployments, evidence.AWSClusters, apis.AWSMachines,
	}, machineapi.Kinds...)
	ClusterScoped = []evidence.Kind{evidence.Infrastructures}
)

const oidcBucket = "lab-oidc"

type platform struct {
	account
}

// Install opens the account, puts the hub in it, and aims cfg at both.
func Install(ctx context.Context, fleet *guest.Fleet, cfg *config.Config) (hypershift.Platform, error) {
	cloud := account{awsapi.New(awsapi.Behaviour{
		Region:        cfg.AWS.Region,
		Transition:    300 * time.Millisecond,
		Lag:           50 * time.Millisecond,
		PageSize:      3,
		ThrottleEvery: 199,
	})}
	_, zoneErr := cloud.Create(awsapi.Resource{Kind: aws.HostedZone, Name: cfg.BaseDomain})
	_, bucketErr := cloud.Create(awsapi.Resource{Kind: aws.Bucket, ID: oidcBucket})
	endpoint, serveErr := serve(fleet.Hub, cloud.Handler())
	self, selfErr := os.Executable()
	cli := filepath.Join(fleet.Host.Dir, string(hypershiftcli.Role))
	// The only node that can be lost here is the lab's own.
	cfg.AWS.CLI = cli
	cfg.AWS.Endpoint = endpoint
	cfg.AWS.RoleARN = awsapi.RoleARN("lab-cli")
	cfg.AWS.Credentials = ""
	cfg.AWS.LoseManagementNode = true
	return platform{cloud}, errors.Join(zoneErr, bucketErr, serveErr, selfErr, os.Symlink(self,
		cli), installManagement(ctx, fleet.Hub, cloud), fleet.Hub.Ensure(ctx, &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{Name: "gp3-csi"}, Provisioner: "lab.invalid",
	}, &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: metav1.NamespacePublic,
			Name:      "oidc-storage-provider-s3-config",
		},
		Data: map[string]string{"name": oidcBucket, "region": cloud.Region()},
	}))
}

func serve(hub *plane.Plane, handler http.Handler) (url string, err error) {
	port, err := plane.FreePort()
	if err != nil {
		return "", err
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	hub.Go(func(ctx context.Context) error {
		context.AfterFunc(ctx, func() { _ = server.Close() })
		return server.Serve(listener)
	})
	return "http://" + listener.Addr().String(), nil
}

func (platform) Watches() []evidence.Kind {
	return []evidence.Kind{evidence.Deployments, evidence.Services, apis.AWSMachines}
}

// account is the AWS account as controllers use it: they find what they made by its Name tag.
type account struct{ *awsapi.Account }

func (a account) named(kind aws.Kind, name string) (awsapi.Resource, bool) {
	all := a.Resources()
	i := slices.IndexFunc(all, func(r awsapi.Resource) bool { return r.Kind == kind && r.Tags["Name"] == name })
	if i >= 0 {
		return all[i], true
	}
	return awsapi.Resource{}, false
}

// ensure creates a cluster's resource, unless one of its kind has the name.
func (a account) ensure(infraID, name string, r awsapi.Resource) (awsapi.Resource, error) {
	if found, exists := a.named(r.Kind, name); exists {
		return found, nil
	}
	r.Tags = labels.Merge(r.Tags, labels.Set{"Name": name, aws.OwnerTag(infraID): aws.Owned})
	return a.Create(r)
}

// discard asks for the deletion of the resources of some kinds that have the name.
func (a account) discard(name string, kinds ...aws.Kind) (err error) {
	for _, kind := range kinds {
		if found, exists := a.named(kind, name); exists {
			err = errors.Join(err, a.Delete(kind, found.ID))
		}
	}
	return err
}

func (a account) providerID(instance awsapi.Resource) string {
	return "aws:///" + a.Region() + "a/" + instance.ID
}
