package plane

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/binaries"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/process"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// adminGroup gets its rights from a binding, as on OpenShift, so they can be taken away.
const adminGroup = "system:cluster-admins"

const (
	startTimeout = 2 * time.Minute
	portAttempts = 3
)

func (p *Plane) program(name string, args ...string) *process.Program {
	// These servers make much garbage while they start. The limit is well above what they keep, even with Hive's CRDs.
	return &process.Program{
		Path: p.Binaries.Path(name),
		Args: args,
		Env:  []string{"GOGC=200", "GOMEMLIMIT=600MiB"},
		Log:  filepath.Join(p.Dir, name+".log"),
	}
}

// sleepers are the checks of the two hooks that sleep for a second before they make the built-in roles and priorities.
var sleepers = []string{
	"poststarthook/rbac/bootstrap-roles", "poststarthook/scheduling/bootstrap-system-priority-classes",
}

// startAPIServer returns once the server is ready, and calls meanwhile as soon as it serves the lab's own user. It
// tries again if another program takes the port between choosing and binding it.
func (p *Plane) startAPIServer(meanwhile func() error) (err error) {
	for range portAttempts {
		if err = p.tryAPIServer(meanwhile); err == nil || !strings.Contains(err.Error(), "address already in use") {
			break
		}
	}
	return err
}

func (p *Plane) tryAPIServer(meanwhile func() error) error {
	port, err := FreePort()
	if err != nil {
		return err
	}
	tokens, err := p.writeCredentials(port)
	if err != nil {
		return err
	}
	h, etcd := p.host, p.host.etcdURL()
	server := p.program(binaries.APIServer, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
		fmt.Sprintf("--secure-port=%d", port), "--endpoint-reconciler-type=none", "--tls-cert-file="+h.path("tls.crt"),
		"--tls-private-key-file="+h.path("tls.key"), "--etcd-servers="+etcd.String(),
		"--etcd-prefix="+p.etcdPrefix(), "--token-auth-file="+tokens, "--authorization-mode=RBAC",
		"--anonymous-auth=false", "--service-account-issuer=https://kubernetes.default.svc",
		"--service-cluster-ip-range=172.30.0.0/16", "--service-account-key-file="+h.path("signing.key"),
		"--service-account-signing-key-file="+h.path("signing.key"), "--disable-admission-plugins=ServiceAccount",
		"--enable-priority-and-fairness=false", "--profiling=false", "--etcd-count-metric-poll-period=0",
		// OpenShift has both on.
		"--enable-admission-plugins=OwnerReferencesPermissionEnforcement", "--allow-privileged=true")
	if p.Uncached {
		server.Args = append(server.Args, "--watch-cache=false")
	}
	if p.APIOnly { // No controller would take the taint not-ready off a new Node.
		server.Args = append(server.Args, "--disable-admission-plugins=TaintNodesByCondition")
	}
	p.apiServer = server
	exited, ready := make(chan error, 1), make(chan struct{})
	p.Go(func(ctx context.Context) error {
		err := server.Run(ctx)
		select {
		case <-ready:
			return err
		default:
			exited <- err
			return nil
		}
	})
	defer close(ready)
	if err := p.awaitReady(server, exited, sleepers); err != nil {
		return err
	}
	if err := meanwhile(); err != nil {
		return err
	}
	return p.awaitReady(server, exited, nil)
}

// awaitReady waits for every check of the API server's readiness that is not excused.
func (p *Plane) awaitReady(server *process.Program, exited <-chan error, excused []string) error {
	began := time.Now()
	err := wait.For(p.ctx, "kube-apiserver to be ready", startTimeout, func(ctx context.Context) error {
		select {
		case err := <-exited:
			return wait.Stop(errors.Join(err, ctx.Err()))
		case <-time.After(time.Since(began) / 50): // On a busy machine, asking would take a third of the server's time.
		}
		request := p.Clientset.Discovery().RESTClient().Get().AbsPath("/readyz")
		for _, check := range excused {
			request.Param("exclude", check)
		}
		if err := request.Do(ctx).Error(); err != nil {
			return errors.New("not ready")
		}
		return nil
	})
	if wait.TimedOut(err) {
		return fmt.Errorf("%w; its log ends:\n%s", err, server.Tail())
	}
	return err
}

// RunControllers runs the controller manager, and the scheduler if asked, until ctx ends.
func (p *Plane) RunControllers(ctx context.Context, scheduler bool) error {
	// Port 0 turns off their metrics and health endpoints.
	shared := []string{"--kubeconfig=" +
		p.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=1000"}
	parts, ctx := errgroup.WithContext(ctx)
	if scheduler {
		parts.Go(func() error { return p.program(binaries.Scheduler, shared...).Run(ctx) })
	}
	manager := p.program(binaries.ControllerManager, append(shared, "--node-monitor-period=1s",
		"--controllers=deployment,replicaset,daemonset,disruption,garbagecollector,nodelifecycle,podgc")...)
	parts.Go(func() error { return manager.Run(ctx) })
	emptier := &namespaces{Plane: p}
	parts.Go(func() error { return p.Serve(ctx, "namespace controller", emptier.pass, evidence.Namespaces) })
	return parts.Wait()
}
