package redact

import corev1 "k8s.io/api/core/v1"

// Secret returns a copy that has the Secret's keys and none of its values.
func Secret(secret *corev1.Secret) *corev1.Secret {
	masked := &corev1.Secret{ObjectMeta: secret.ObjectMeta, Type: secret.Type, StringData: map[string]string{}}
	for key := range secret.Data {
		masked.StringData[key] = Mask
	}
	for key := range secret.StringData {
		masked.StringData[key] = Mask
	}
	return masked
}
