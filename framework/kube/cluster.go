// Package kube reaches a hub and its guests, and changes them only through the ledger.
package kube

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/e2e-framework/klient"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/internal/redact"
)

// Cluster is a hub or a guest.
type Cluster struct {
	// Client is controller-runtime's, with the ledger in front of its writes.
	client.Client
	// Name is how evidence and messages call the cluster.
	Name    string
	Config  *rest.Config
	Dynamic dynamic.Interface
	// Unrecorded writes without the ledger, for sweeping.
	Unrecorded client.Client

	ledger ledger.Ledger
	hubURL string
	guest  ledger.Guest
}

// LoadKubeconfig reads that one file. It never falls back to KUBECONFIG, the home folder or a pod's service account.
func LoadKubeconfig(path string) (*rest.Config, error) {
	if path == "" {
		return nil,
			errors.New("a live run needs the hub's kubeconfig: set kubeconfig in --config, or pass --kubeconfig")
	}
	raw, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: path}).Load()
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.NewDefaultClientConfig(*raw, nil).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, fmt.Errorf("%s has no current context with a server", path)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

// Connect reaches the hub of a kubeconfig file.
func Connect(kubeconfig string, book ledger.Ledger) (*Cluster, error) {
	config, err := LoadKubeconfig(kubeconfig)
	if err != nil {
		return nil, err
	}
	hub := &Cluster{Name: "hub", ledger: book, hubURL: redact.Text(config.Host)}
	hub.ledger.Mirror = hub.mirror
	return hub.dial(config)
}

// Reach is for a cluster of the lab that needs no ledger, by the text of its kubeconfig.
func Reach(name string, kubeconfig []byte) (*Cluster, error) {
	redact.Learn("", kubeconfig)
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	if err != nil {
		return nil, err
	}
	cluster, err := (&Cluster{Name: name}).dial(config)
	if err == nil {
		cluster.Client = cluster.Unrecorded
	}
	return cluster, err
}

// Over makes a hub of a client that exists.
func Over(api client.Client, book ledger.Ledger) *Cluster {
	hub := &Cluster{Name: "hub", Unrecorded: api, ledger: book}
	hub.Client, hub.ledger.Mirror = hub.recorded(), hub.mirror
	return hub
}

// Guest reaches a cluster through its admin kubeconfig on the hub.
func (c *Cluster) Guest(ctx context.Context, name string, guest ledger.Guest) (*Cluster, error) {
	var secret corev1.Secret
	err := c.Get(ctx, client.ObjectKey{Namespace: guest.Owner.Namespace, Name: guest.KubeconfigSecret}, &secret)
	if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig of %s: %w", guest.Owner, err)
	}
	redact.Learn("", secret.Data["kubeconfig"])
	raw, err := clientcmd.Load(secret.Data["kubeconfig"])
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig of %s does not parse", guest.Owner)
	}
	for _, user := range raw.AuthInfos {
		if user.Exec != nil {
			return nil, fmt.Errorf("the kubeconfig of %s asks to run a program, which an admin kubeconfig never does",
				guest.Owner)
		}
	}
	config, err := clientcmd.NewDefaultClientConfig(*raw, nil).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig of %s: %w", guest.Owner, err)
	}
	if config.Proxy == nil {
		config.Proxy = c.Config.Proxy
	}
	return (&Cluster{Name: name, ledger: c.ledger, hubURL: c.hubURL, guest: guest}).dial(config)
}

func (c *Cluster) dial(config *rest.Config) (*Cluster, error) {
	config.QPS, config.Burst, config.WarningHandler = 200, 400, rest.NoWarnings{}
	typed, err := klient.NewControllerRuntimeClient(config, apis.Scheme)
	if err != nil {
		return nil, err
	}
	// A field that a server dropped in silence would make a case test something else.
	typed = client.WithFieldValidation(typed, metav1.FieldValidationStrict)
	c.Config, c.Unrecorded = config, typed
	c.Client = c.recorded()
	c.Dynamic, err = dynamic.NewForConfig(config)
	return c, err
}

// Ledger returns the ledger that the cluster's changes go to.
func (c *Cluster) Ledger() ledger.Ledger { return c.ledger }

// Collect takes a snapshot of what the queries select.
func (c *Cluster) Collect(ctx context.Context, queries ...evidence.Query) *evidence.Snapshot {
	return evidence.Collect(ctx, c.Name, c.Dynamic, queries...)
}

// Refresh reads object again, by its own name, dropping what it held.
func (c *Cluster) Refresh(ctx context.Context, object client.Object) error {
	fresh := reflect.New(reflect.TypeOf(object).Elem())
	into := fresh.Interface().(client.Object)
	into.GetObjectKind().SetGroupVersionKind(object.GetObjectKind().GroupVersionKind())
	if err := c.Get(ctx, client.ObjectKeyFromObject(object), into); err != nil {
		return err
	}
	reflect.ValueOf(object).Elem().Set(fresh.Elem())
	return nil
}

// Access is the command that gets a guest's kubeconfig from the hub.
func (c *Cluster) Access(hubKubeconfig string) string {
	return fmt.Sprintf("oc --kubeconfig %s extract -n %s secret/%s --keys=kubeconfig --to=- > %s.kubeconfig",
		hubKubeconfig, c.guest.Owner.Namespace, c.guest.KubeconfigSecret, c.Name)
}
