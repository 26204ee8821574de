package plane

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/wait"
	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

type crd = apiextensionsv1.CustomResourceDefinition

// AddKinds returns once the API server serves the custom kinds.
func (p *Plane) AddKinds(ctx context.Context, kinds component.Kinds) error {
	definitions, err := p.host.Definitions(p.Stream, kinds, nil)
	if err != nil {
		return err
	}
	return p.define(ctx, definitions)
}

// Definitions has those given, and for each other kind the one in the host's folder, or else a schemaless one. They
// are in the order of their names.
func (h *Host) Definitions(stream facts.Stream, kinds component.Kinds, given []*crd) ([]*crd, error) {
	wanted := map[string]*crd{}
	for _, kind := range slices.Concat(kinds.Namespaced, kinds.ClusterScoped) {
		definition := schemaless(kind, slices.Contains(kinds.Namespaced, kind))
		if first := wanted[kind.String()]; first == nil {
			wanted[kind.String()] = definition
		} else if !apihelpers.HasServedCRDVersion(first, kind.Version) {
			definition.Spec.Versions[0].Storage = false
			first.Spec.Versions = append(first.Spec.Versions, definition.Spec.Versions[0])
		}
	}
	if len(wanted) > 0 {
		loaded, err := ReadCRDs(h.CRDs, stream.Stream)
		if err != nil {
			return nil, err
		}
		for name := range wanted {
			wanted[name] = cmp.Or(loaded[name], wanted[name])
		}
	}
	for _, definition := range given {
		wanted[definition.Name] = definition
	}
	return slices.SortedFunc(maps.Values(wanted), func(a, b *crd) int { return strings.Compare(a.Name, b.Name) }), nil
}

func (p *Plane) define(ctx context.Context, wanted []*crd) error {
	api, err := apiextensionsclient.NewForConfig(p.Config)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, definition := range wanted {
		group.Go(func() error { return p.create(ctx, api.CustomResourceDefinitions(), definition.DeepCopy()) })
	}
	return group.Wait()
}

func (p *Plane) create(ctx context.Context, api apiextensionsclient.CustomResourceDefinitionInterface, d *crd) error {
	// A conversion webhook has nobody to answer it here.
	d.ResourceVersion, d.Spec.Conversion = "", nil
	_, err := api.Create(ctx, d, metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	// The server gives a request 34 s, in which a busy machine may not check a large schema beside all the others.
	for began := time.Now(); apierrors.IsTimeout(err) && time.Since(began) < startTimeout; {
		_, err = api.Create(ctx, d, metav1.CreateOptions{})
	}
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("creating the CRD %s: %w", d.Name, err)
	}
	served := slices.IndexFunc(d.Spec.Versions,
		func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Served })
	if served < 0 {
		return nil
	}
	return wait.For(ctx, "the CRD "+d.Name, startTimeout, func(ctx context.Context) error {
		// Discovery comes first, since it costs the server far less than to send a large definition at each look.
		found, err := p.Clientset.Discovery().
			ServerResourcesForGroupVersion(d.Spec.Group + "/" + d.Spec.Versions[served].Name)
		if err != nil {
			return err
		} else if !slices.ContainsFunc(found.APIResources,
			func(r metav1.APIResource) bool { return r.Name == d.Spec.Names.Plural }) {
			return errors.New("not in discovery yet")
		}
		return backdate(ctx, api, d.Name)
	})
}

// backdate dates an established CRD back. For its first five seconds the API server holds every create for two,
// so that other API servers can catch up; here there are none.
func backdate(
	ctx context.Context, definitions apiextensionsclient.CustomResourceDefinitionInterface, name string,
) error {
	definition, err := definitions.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if !apihelpers.IsCRDConditionTrue(definition, apiextensionsv1.Established) {
		return errors.New("not established")
	}
	apihelpers.FindCRDCondition(definition, apiextensionsv1.Established).LastTransitionTime = metav1.NewTime(time.Now().
		Add(-time.Minute))
	_, err = definitions.UpdateStatus(ctx, definition, metav1.UpdateOptions{})
	return err
}

var scalable = []evidence.Kind{
	evidence.MachineSets, evidence.NodePools, evidence.IngressControllers, evidence.CAPIMachineDeployments,
	evidence.CAPIMachineSets,
}

func schemaless(kind evidence.Kind, namespaced bool) *crd {
	version := apiextensionsv1.CustomResourceDefinitionVersion{
		Name:    kind.Version,
		Served:  true,
		Storage: true,
		Schema: &apiextensionsv1.CustomResourceValidation{
			OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
		},
		Subresources: &apiextensionsv1.CustomResourceSubresources{
			Status: &apiextensionsv1.CustomResourceSubresourceStatus{},
		},
	}
	if slices.Contains(scalable, kind) {
		version.Subresources.Scale = &apiextensionsv1.CustomResourceSubresourceScale{
			SpecReplicasPath:   ".spec.replicas",
			StatusReplicasPath: ".status.replicas",
		}
	}
	definition := &crd{
		ObjectMeta: metav1.ObjectMeta{Name: kind.String()},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group:    kind.Group,
			Scope:    apiextensionsv1.ClusterScoped,
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{version},
			Names:    apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: kind.Plural},
		},
	}
	if namespaced {
		definition.Spec.Scope = apiextensionsv1.NamespaceScoped
	}
	return definition
}

// ReadCRDs returns the definitions under dir by name. Of several with one name, the one in a folder
// named after the stream wins, and otherwise the last.
func ReadCRDs(dir string, stream release.Stream) (map[string]*crd, error) {
	found, exact := map[string]*crd{}, map[string]*crd{}
	if dir == "" {
		return found, nil
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() ||
			!slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))) {
			return err
		}
		into := found
		if slices.Contains(strings.Split(path, "/"), stream.String()) {
			into = exact
		}
		return readCRDFile(filepath.Join(dir, path), into)
	})
	if maps.Copy(found, exact); err == nil && len(found) == 0 {
		err = fmt.Errorf("%s holds no CustomResourceDefinition", dir)
	}
	return found, err
}

// parsedCRDs has the definitions of each file by the digest of its text. A folder is read for every case, and parsing
// it can take longer than the case.
var parsedCRDs sync.Map

func readCRDFile(path string, into map[string]*crd) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	parse, _ := parsedCRDs.LoadOrStore(sha256.Sum256(text),
		sync.OnceValues(func() ([]*crd, error) { return parseCRDs(text) }))
	definitions, err := parse.(func() ([]*crd, error))()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, definition := range definitions {
		into[definition.Name] = definition.DeepCopy()
	}
	return nil
}

func parseCRDs(text []byte) (definitions []*crd, _ error) {
	for documents := yaml.NewYAMLToJSONDecoder(textfile.Decode(bytes.NewReader(text))); ; {
		definition := &crd{}
		if err := documents.Decode(definition); errors.Is(err, io.EOF) {
			return definitions, nil
		} else if err != nil {
			return nil, err
		}
		if definition.Kind == "CustomResourceDefinition" {
			definition.ResourceVersion, definition.Spec.Conversion = "", nil
			definitions = append(definitions, definition)
		}
	}
}
