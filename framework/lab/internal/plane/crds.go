package plane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/wait"
	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

type crd = apiextensionsv1.CustomResourceDefinition

// AddKinds returns once the API server serves the custom kinds.
func (p *Plane) AddKinds(ctx context.Context, namespaced, clusterScoped []evidence.Kind) error {
	loaded, err := ReadCRDs(p.host.CRDs, p.Stream.Stream)
	if err != nil {
		return err
	}
	api, err := apiextensionsclient.NewForConfig(p.Config)
	if err != nil {
		return err
	}
	definitions, kinds := api.CustomResourceDefinitions(), slices.Concat(namespaced, clusterScoped)
	for _, kind := range kinds {
		definition := loaded[kind.String()]
		if definition == nil {
			definition = schemaless(kind, slices.Contains(namespaced, kind))
		}
		if _, err := definitions.Create(ctx, definition, metav1.CreateOptions{}); client.IgnoreAlreadyExists(err) != nil {
			return fmt.Errorf("creating the CRD %s: %w", kind, err)
		}
	}
	for _, kind := range kinds {
		err := wait.For(ctx, "the CRD "+kind.String(), startTimeout, func(ctx context.Context) error {
			if err := season(ctx, definitions, kind.String()); err != nil {
				return err
			}
			served, err := p.Clientset.Discovery().ServerResourcesForGroupVersion(kind.GroupVersion().String())
			if err == nil && !slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Name == kind.Plural }) {
				return errors.New("not in discovery yet")
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// season dates an established CRD back. For its first five seconds the API server holds every create for two,
// so that other API servers can catch up; here there are none.
func season(ctx context.Context, definitions apiextensionsclient.CustomResourceDefinitionInterface, name string) error {
	definition, err := definitions.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if !apihelpers.IsCRDConditionTrue(definition, apiextensionsv1.Established) {
		return errors.New("not established")
	}
	apihelpers.FindCRDCondition(definition, apiextensionsv1.Established).LastTransitionTime = metav1.NewTime(time.Now().Add(-time.Minute))
	_, err = definitions.UpdateStatus(ctx, definition, metav1.UpdateOptions{})
	return err
}

func schemaless(kind evidence.Kind, namespaced bool) *crd {
	version := apiextensionsv1.CustomResourceDefinitionVersion{
		Name: kind.Version, Served: true, Storage: true,
		Schema:       &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}},
		Subresources: &apiextensionsv1.CustomResourceSubresources{Status: &apiextensionsv1.CustomResourceSubresourceStatus{}},
	}
	if slices.Contains([]evidence.Kind{evidence.MachineSets, evidence.NodePools, evidence.IngressControllers}, kind) {
		version.Subresources.Scale = &apiextensionsv1.CustomResourceSubresourceScale{SpecReplicasPath: ".spec.replicas", StatusReplicasPath: ".status.replicas"}
	}
	definition := &crd{ObjectMeta: metav1.ObjectMeta{Name: kind.String()}, Spec: apiextensionsv1.CustomResourceDefinitionSpec{
		Group: kind.Group, Scope: apiextensionsv1.ClusterScoped, Versions: []apiextensionsv1.CustomResourceDefinitionVersion{version},
		Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: kind.Plural},
	}}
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
		if err != nil || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))) {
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

func readCRDFile(path string, into map[string]*crd) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for documents := yaml.NewYAMLToJSONDecoder(textfile.Decode(file)); ; {
		definition := &crd{}
		if err := documents.Decode(definition); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if definition.Kind == "CustomResourceDefinition" {
			// A conversion webhook has nobody to answer it here.
			definition.ResourceVersion, definition.Spec.Conversion = "", nil
			into[definition.Name] = definition
		}
	}
}
