package plane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/binaries"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/process"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// poll is how often the lab looks at what it is starting.
const poll = 25 * time.Millisecond

// Options describe a control plane.
type Options struct {
	Name   string
	Stream facts.Stream
	// Namespaced and ClusterScoped are the custom kinds to serve, beside those of CRDs.
	Namespaced, ClusterScoped []evidence.Kind
	CRDs                      []*crd
	Namespaces                []string
	// APIOnly leaves out the scheduler and the controller manager, for a cluster in which no pod runs.
	APIOnly bool
	// NoScheduler leaves out that alone.
	NoScheduler bool
	// Uncached has the API server read from etcd. A list from its cache first waits, for up to 100 ms, to hear from
	// etcd that the cache is current, and stand-ins list at every step.
	Uncached bool
	// Failed is told when a server or a stand-in dies.
	Failed func(error)
}

// Plane is one cluster's control plane.
type Plane struct {
	// Client is never behind the API server, so a stand-in always sees its own writes.
	client.Client
	Options
	Clientset kubernetes.Interface
	Access
	// Config and Kubeconfig, a file, are for the lab's own programs.
	Config     *rest.Config
	Kubeconfig string
	Port       int
	Binaries   binaries.Set
	Dir        string

	apiServer *process.Program
	host      *Host
	ctx       context.Context
	cancel    context.CancelFunc
	running   sync.WaitGroup
	metadata  metadata.Interface
	informers metadatainformer.SharedInformerFactory
}

// Start returns once the API server serves every kind. The plane runs until Stop, or until ctx ends.
func (h *Host) Start(ctx context.Context, options Options) (*Plane, error) {
	servers, err := h.Binaries.Get(ctx, options.Stream.KubeMinor)
	if err == nil {
		kinds := component.Kinds{Namespaced: options.Namespaced, ClusterScoped: options.ClusterScoped}
		options.CRDs, err = h.Definitions(options.Stream, kinds, options.CRDs)
	}
	if err != nil {
		return nil, fmt.Errorf("starting the control plane of %s: %w", options.Name, err)
	}
	return h.StartWith(ctx, servers, options)
}

func (h *Host) newPlane(ctx context.Context, servers binaries.Set, options Options) (p *Plane, err error) {
	p = &Plane{Options: options, Binaries: servers, host: h}
	p.ctx, p.cancel = context.WithCancel(wait.WithPace(ctx, wait.Pace{Interval: poll}))
	p.Dir, err = os.MkdirTemp(h.Dir, "cluster-")
	return p, err
}

// Attach is a plane whose API server another process runs, and that a loopback port leads to.
func (h *Host) Attach(
	ctx context.Context, servers binaries.Set, options Options, access Access, port int,
) (*Plane, error) {
	p, err := h.newPlane(ctx, servers, options)
	if err != nil {
		return nil, err
	}
	p.Access = access
	return p, p.connect(port)
}

// StartWith is Start for the CRDs of the options alone.
func (h *Host) StartWith(ctx context.Context, servers binaries.Set, options Options) (_ *Plane, err error) {
	p, err := h.newPlane(ctx, servers, options)
	defer func() {
		if err != nil {
			p.Stop()
			err = fmt.Errorf("starting the control plane of %s: %w", options.Name, err)
		}
	}()
	if err != nil {
		return nil, err
	}
	if err := p.startAPIServer(func() error { return p.define(p.ctx, options.CRDs) }); err != nil {
		return nil, err
	}
	// After the CRDs: the garbage collector looks for new kinds only twice a minute.
	if !options.APIOnly {
		p.Go(func(ctx context.Context) error { return p.RunControllers(ctx, !options.NoScheduler) })
	}
	return p, p.bootstrap(p.ctx)
}

func (p *Plane) bootstrap(ctx context.Context) error {
	objects := []client.Object{&rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: "cluster-admins"},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects:   []rbacv1.Subject{{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: adminGroup}},
	}}
	for _, name := range append([]string{metav1.NamespaceDefault, metav1.NamespacePublic}, p.Namespaces...) {
		objects = append(objects, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	return p.Ensure(ctx, objects...)
}

// Memory is how many bytes the API server takes.
func (p *Plane) Memory() int64 { return p.apiServer.Memory() }

// IsDown reports that the API server has ended.
func (p *Plane) IsDown() bool { return p.apiServer.Ended() }

// Answers reports that the API server can be reached.
func (p *Plane) Answers(ctx context.Context) bool {
	_, err := p.Clientset.Discovery().RESTClient().Get().AbsPath("/livez/ping").MaxRetries(0).DoRaw(ctx)
	_, refused := errors.AsType[*apierrors.StatusError](err)
	return err == nil || refused
}

// Go runs a part of the cluster until the plane stops. An error before then is a failure of the lab.
func (p *Plane) Go(run func(context.Context) error) {
	p.running.Go(func() {
		if err := run(p.ctx); err != nil && p.ctx.Err() == nil {
			p.Logf("%v", err)
			p.Failed(err)
		}
	})
}

// Stop ends the servers and the stand-ins, and waits for them.
func (p *Plane) Stop() {
	p.cancel()
	p.running.Wait()
}

// Start is Go for a part that may end before the plane does. The function that it returns stops the part and waits for
// it.
func (p *Plane) Start(run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(p.ctx)
	done := make(chan struct{})
	p.Go(func(context.Context) error {
		defer close(done)
		if err := run(ctx); ctx.Err() == nil {
			return err
		}
		return nil
	})
	return func() { cancel(); <-done }
}

// Logf adds a line to the lab's log.
func (p *Plane) Logf(format string, args ...any) {
	p.host.Log.Printf("%s: %s", p.Name, fmt.Sprintf(format, args...))
}
