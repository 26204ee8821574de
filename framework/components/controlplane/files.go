package controlplane

import (
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/internal/subject"
)

// Setting is a subject for one field, as text, of a file of YAML or JSON in a ConfigMap. It is empty if that is not
// set.
func Setting(hub *bare.Hub, configMap, file, path string) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		object, err := hub.Object("ConfigMap", configMap).Get(ctx)
		holder, exists := object.(*corev1.ConfigMap)
		if !exists {
			return "", err
		}
		subject.Name(ctx, path)
		var settings map[string]any
		if err := yaml.Unmarshal([]byte(holder.Data[file]), &settings); err != nil {
			return "", err
		}
		value, set, err := unstructured.NestedFieldNoCopy(settings, strings.Split(path, ".")...)
		if !set {
			return "", err
		}
		return fmt.Sprint(value), nil
	}
}

// Cluster is where a kubeconfig leads, and whom it trusts there.
type Cluster struct{ Server, Authority string }

// Kubeconfig is a subject for the one in a Secret. It gives none of the credentials.
func Kubeconfig(hub *bare.Hub, name string) func(context.Context) (Cluster, error) {
	return func(ctx context.Context) (Cluster, error) {
		object, err := hub.Object("Secret", name).Get(ctx)
		secret, exists := object.(*corev1.Secret)
		if !exists {
			return Cluster{}, err
		}
		config, err := clientcmd.RESTConfigFromKubeConfig(secret.Data["kubeconfig"])
		if err != nil {
			return Cluster{}, errors.New("the Secret " + name + " has no valid kubeconfig") // The error may quote it.
		}
		return Cluster{config.Host, string(config.CAData)}, nil
	}
}
