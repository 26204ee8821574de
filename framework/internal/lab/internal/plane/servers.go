package plane

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/binaries"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/process"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/wait"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
)

// adminGroup gets its rights from a binding, as on OpenShift, so they can be taken away.
const adminGroup = "system:cluster-admins"

const (
	startTimeout = 2 * time.Minute
	portAttempts = 3
)

func (p *Plane) program(name string, args ...string) *process.Program {
	// These servers make much garbage while they start; the limit keeps the longer leash from costing memory.
	return &process.Program{
		Path: p.Binaries.Path(name),
		Args: args,
		Env:  []string{"GOGC=200", "GOMEMLIMIT=300MiB"},
		Log:  filepath.Join(p.Dir, name+".log"),
	}
}

// startAPIServer tries again if another program takes the port between choosing and binding it.
func (p *Plane) startAPIServer() (err error) {
	for range portAttempts {
		if err = p.tryAPIServer(); err == nil || !strings.Contains(err.Error(), "address already in use") {
			break
		}
	}
	return err
}

func (p *Plane) tryAPIServer() error {
	port, err := FreePort()
	if err != nil {
		return err
	}
	p.Port = port
	tokens, err := p.writeCredentials(fmt.Sprintf("https://127.0.0.1:%d", port))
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
		"--enable-priority-and-fairness=false", "--profiling=false",
		"--enable-admission-plugins=OwnerReferencesPermissionEnforcement") // OpenShift has it on.
	if p.APIOnly { // No controller would take the taint not-ready off a new Node.
		server.Args = append(server.Args, "--disable-admission-plugins=TaintNodesByCondition")
	}
	if h.Audit {
		// In MB. The judges follow the file, so it must never be rotated. The launcher limits its growth.
		server.Args = append(server.Args, "--audit-log-maxsize=1000000")
		server.Args = append(server.Args, "--audit-policy-file="+h.path("audit.yaml"), "--audit-log-path="+p.AuditLog())
	}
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
	err = wait.For(p.ctx, "kube-apiserver to be ready", startTimeout, func(ctx context.Context) error {
		select {
		case err := <-exited:
			return wait.Stop(errors.Join(err, ctx.Err()))
		default:
		}
		if err := p.Clientset.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error(); err != nil {
			return errors.New("not ready")
		}
		return nil
	})
	if wait.TimedOut(err) {
		return fmt.Errorf("%w; its log ends:\n%s", err, server.Tail())
	}
	close(ready)
	return err
}

// FreePort returns a loopback port for a server that users reach. Where a contained lab is meant to be explored, the
// host forwards it.
func FreePort() (int, error) {
	if port, err := isolate.PublishedPort(); port != 0 || err != nil {
		return port, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// AuditLog is the file that has the requests of real components.
func (p *Plane) AuditLog() string { return filepath.Join(p.Dir, "audit.log") }

// ServingPair is a certificate for 127.0.0.1, with its authority, and its key.
func (p *Plane) ServingPair() (certificate, key []byte) { return p.host.certificate, p.host.key }

// KubeconfigFor is the text of a kubeconfig with a token.
func (p *Plane) KubeconfigFor(token string) []byte {
	text, err := clientcmd.Write(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{
			p.Name: {Server: p.Config.Host, CertificateAuthorityData: p.host.certificate},
		},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"admin": {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{"admin": {Cluster: p.Name, AuthInfo: "admin"}},
		CurrentContext: "admin",
	})
	utilruntime.Must(err)
	return text
}

func (p *Plane) writeCredentials(server string) (tokensFile string, err error) {
	system, admin, audited := rand.Text(), rand.Text(), rand.Text()
	p.Config = &rest.Config{
		Host:            server,
		BearerToken:     system,
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
		TLSClientConfig: rest.TLSClientConfig{CAData: p.host.certificate},
	}
	if p.Clientset, err = kubernetes.NewForConfig(p.Config); err != nil {
		return "", err
	}
	p.AdminKubeconfig, p.ComponentKubeconfig = p.KubeconfigFor(admin), p.KubeconfigFor(audited)
	p.Kubeconfig, tokensFile = filepath.Join(p.Dir, "kubeconfig"), filepath.Join(p.Dir, "tokens.csv")
	tokens := fmt.Sprintf("%s,lab,lab,system:masters\n%s,system:admin,admin,%s\n%s,%s,component,%[3]s\n",
		system, admin, adminGroup, audited, labinfo.ComponentUser)
	return tokensFile, errors.Join(os.WriteFile(p.Kubeconfig, p.KubeconfigFor(system), 0o600),
		os.WriteFile(tokensFile, []byte(tokens), 0o600))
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
	parts.Go(func() error { return p.Serve(ctx, "namespace controller", p.emptyNamespaces, evidence.Namespaces) })
	return parts.Wait()
}
