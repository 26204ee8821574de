package plane

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
)

// componentUser is the administrator as whom a component reaches a spoke.
const componentUser = "ocp-repro:component"

// Access is what it takes to use an API server, apart from its port.
type Access struct {
	// Certificate is for 127.0.0.1, and comes with its authority. Webhooks serve with it too.
	Certificate, Key []byte
	// LabToken is for the lab's own programs, AdminToken for users and specs, and ComponentToken is componentUser's.
	LabToken, AdminToken, ComponentToken string
}

// Listen takes a loopback port for a server that users reach. Where a contained lab is meant to be explored, the host
// forwards it.
func Listen() (net.Listener, error) {
	port, err := isolate.PublishedPort()
	if err != nil {
		return nil, err
	}
	return net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
}

// FreePort is Listen for another program.
func FreePort() (int, error) {
	listener, err := Listen()
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// KubeconfigAt is the text of a kubeconfig with a token, for a loopback port that leads to the API server.
func (p *Plane) KubeconfigAt(port int, token string) []byte {
	text, err := clientcmd.Write(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{
			p.Name: {Server: fmt.Sprint("https://127.0.0.1:", port), CertificateAuthorityData: p.Certificate},
		},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"admin": {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{"admin": {Cluster: p.Name, AuthInfo: "admin"}},
		CurrentContext: "admin",
	})
	utilruntime.Must(err)
	return text
}

// AdminKubeconfig is the text to hand to users.
func (p *Plane) AdminKubeconfig() []byte { return p.KubeconfigAt(p.Port, p.AdminToken) }

func (p *Plane) writeCredentials(port int) (tokensFile string, err error) {
	p.Access = Access{p.host.certificate, p.host.key, rand.Text(), rand.Text(), rand.Text()}
	tokensFile = filepath.Join(p.Dir, "tokens.csv")
	tokens := fmt.Sprintf("%s,lab,lab,system:masters\n%s,system:admin,admin,%s\n%s,%s,component,%[3]s\n",
		p.LabToken, p.AdminToken, adminGroup, p.ComponentToken, componentUser)
	return tokensFile, errors.Join(p.connect(port), os.WriteFile(tokensFile, []byte(tokens), 0o600))
}

// connect makes the clients, which ask nothing of the server yet.
func (p *Plane) connect(port int) (err error) {
	p.Port, p.Kubeconfig, p.Config = port, filepath.Join(p.Dir, "kubeconfig"), &rest.Config{
		Host:            fmt.Sprint("https://127.0.0.1:", port),
		BearerToken:     p.LabToken,
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
		TLSClientConfig: rest.TLSClientConfig{CAData: p.Certificate},
	}
	if p.Clientset, err = kubernetes.NewForConfig(p.Config); err != nil {
		return err
	}
	if p.Client, err = client.New(p.Config, client.Options{Scheme: apis.Scheme}); err != nil {
		return err
	}
	if p.Uncached {
		p.Client = &memo{Client: p.Client, plane: p}
	}
	p.metadata = metadata.NewForConfigOrDie(p.Config)
	p.informers = metadatainformer.NewSharedInformerFactory(p.metadata, 0)
	return os.WriteFile(p.Kubeconfig, p.KubeconfigAt(p.Port, p.LabToken), 0o600)
}
