package component

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/liveness"
)

// Probe gives a program something to do. The function that it returns is nil once that is done.
type Probe func(context.Context, Site) (answered func(context.Context) error, err error)

// ProbePrefix begins the name of every probe's object, so that judges and pictures can leave it out.
const ProbePrefix = "probe-"

// ProbeMeta names and labels a probe's object.
func (s Site) ProbeMeta() metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: s.Namespace, Name: ProbePrefix + s.Name, Labels: map[string]string{liveness.Label: s.Name},
	}
}

// RestoresStatus is the probe for most controllers: it erases the status of an object, which the program must write
// again. The object is YAML without metadata. Its name is probe-SITE, and SITE in the text becomes the site's.
func RestoresStatus(object string) Probe {
	return func(ctx context.Context, site Site) (func(context.Context) error, error) {
		probe, meta := &unstructured.Unstructured{}, site.ProbeMeta()
		text := strings.NewReplacer("SITE", site.Name, "\t", " ").Replace(object)
		if err := yaml.Unmarshal([]byte(text), &probe.Object); err != nil {
			return nil, err
		}
		probe.SetNamespace(meta.Namespace)
		probe.SetName(meta.Name)
		probe.SetLabels(meta.Labels)
		err := site.Status().Patch(ctx, probe, client.RawPatch(types.MergePatchType, []byte(`{"status": null}`)))
		if apierrors.IsNotFound(err) {
			err = site.Create(ctx, probe)
		}
		erased := probe.DeepCopy().Object["status"]
		return func(ctx context.Context) error {
			err := site.Get(ctx, client.ObjectKeyFromObject(probe), probe)
			if err != nil || !reflect.DeepEqual(probe.Object["status"], erased) {
				return err
			}
			return fmt.Errorf("it has not written the status of %s %s", probe.GetKind(), probe.GetName())
		}, err
	}
}
