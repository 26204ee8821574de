package schedule

import (
	"fmt"
	"io"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/internal/redact"
)

// DryRun prints what each job would apply, as one YAML stream.
func (b Batch) DryRun(out io.Writer) error {
	for _, job := range b.Jobs {
		built, err := catalogue.Find(job.Bug).NewTopology(b.Env(job))
		if err != nil {
			return err
		}
		plan := built.Plan()
		fmt.Fprintf(out, "# %s on %s\n", job.Bug, job.Release.Version)
		for _, note := range plan.Notes {
			fmt.Fprintln(out, "#", note)
		}
		if err := printObjects(out, "on the hub", plan.Hub); err != nil {
			return err
		}
		if err := printObjects(out, "in the guest", plan.Guest); err != nil {
			return err
		}
	}
	return nil
}

func printObjects(out io.Writer, where string, objects []client.Object) error {
	for _, object := range objects {
		if secret, ok := object.(*corev1.Secret); ok {
			object = redact.Secret(secret)
		}
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
		if err != nil {
			return err
		}
		shown, ref := unstructured.Unstructured{Object: fields}, kube.RefTo(object)
		shown.SetAPIVersion(ref.APIVersion)
		shown.SetKind(ref.Kind)
		delete(shown.Object, "status")
		data, err := yaml.Marshal(shown.Object)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "---\n# %s\n%s", where, data)
	}
	return nil
}
