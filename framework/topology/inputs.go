package topology

import (
	"encoding/json"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

// PullSecretName is what every topology calls its pull secret.
const PullSecretName = "pull-secret"

// Meta names an object in the run's namespace.
func (e *Env) Meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: e.Name, Name: name}
}

// Namespace is the run's own, on the hub or in a guest.
func (e *Env) Namespace() *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: e.Name}}
}

// PullSecret reads the user's pull secret. When none is set it is empty, and the preflight says so.
func (e *Env) PullSecret() (*corev1.Secret, error) {
	secret := &corev1.Secret{ObjectMeta: e.Meta(PullSecretName), Type: corev1.SecretTypeDockerConfigJson,
		Data: map[string][]byte{corev1.DockerConfigJsonKey: []byte("{}")}}
	if e.Config.PullSecret == "" {
		return secret, nil
	}
	text, err := textfile.Read(e.Config.PullSecret)
	if err != nil {
		return nil, fmt.Errorf("pullSecret: %w", err)
	}
	var parsed struct {
		Auths map[string]json.RawMessage `json:"auths"`
	}
	// The parser's own message could quote the secret.
	if json.Unmarshal(text, &parsed) != nil || len(parsed.Auths) == 0 {
		return nil,
			fmt.Errorf(`pullSecret: %s is not JSON with at least one registry under "auths"`, e.Config.PullSecret)
	}
	secret.Data[corev1.DockerConfigJsonKey] = text
	return secret, nil
}

// SSHPublicKey reads the user's public key, if one is set.
func (e *Env) SSHPublicKey() (string, error) {
	if e.Config.SSHPublicKey == "" {
		return "", nil
	}
	text, err := textfile.Read(e.Config.SSHPublicKey)
	if err != nil {
		return "", fmt.Errorf("sshPublicKey: %w", err)
	}
	if strings.Contains(string(text), "PRIVATE KEY") {
		return "", fmt.Errorf("sshPublicKey: %s is a private key; give the .pub file", e.Config.SSHPublicKey)
	}
	return strings.TrimSpace(string(text)), nil
}
