package kube

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// SecretData is what a Secret holds, typed or unstructured. It is nil for any other object.
func SecretData(object runtime.Object) map[string][]byte {
	secret, _ := object.(*corev1.Secret)
	if u, ok := object.(*unstructured.Unstructured); ok && u != nil && u.GetKind() == "Secret" {
		secret = &corev1.Secret{}
		_ = runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, secret) // The API server has the last word.
	}
	if secret == nil {
		return nil
	}
	data := map[string][]byte{}
	maps.Copy(data, secret.Data)
	for key, text := range secret.StringData {
		data[key] = []byte(text)
	}
	return data
}
