package payload

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/ocp-repro/ocp-repro/internal/paths"
	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

// keychain tries each usual file in turn. The library's own reads just one of
// them, so a Docker configuration would hide the file that the user named.
func (s *Store) keychain() (authn.Keychain, error) {
	files := []string{s.PullSecret, os.Getenv("REGISTRY_AUTH_FILE")}
	for _, usual := range [][2]string{
		{"CLUSTER_PROFILE_DIR", "pull-secret"}, {"XDG_RUNTIME_DIR", "containers/auth.json"},
	} {
		if dir := os.Getenv(usual[0]); dir != "" && paths.Exists(filepath.Join(dir, usual[1])) {
			files = append(files, filepath.Join(dir, usual[1]))
		}
	}
	var chain []authn.Keychain
	for _, file := range files {
		if file == "" {
			continue
		}
		secret, err := readPullSecret(file)
		if err != nil {
			return nil, err
		}
		chain = append(chain, secret)
	}
	return authn.NewMultiKeychain(append(chain, authn.DefaultKeychain)...), nil
}

type pullSecret struct {
	Auths map[string]authn.AuthConfig `json:"auths"`
}

func readPullSecret(file string) (pullSecret, error) {
	var secret pullSecret
	text, err := textfile.Read(file)
	if err != nil {
		return secret, fmt.Errorf("reading the pull secret: %w", err)
	}
	if err := json.Unmarshal(text, &secret); err != nil {
		// The decoder's message can quote the secret.
		return secret,
			fmt.Errorf(`%s is not a pull secret: expected JSON like {"auths": {"REGISTRY": {"auth": "BASE64"}}}`, file)
	}
	return secret, nil
}

// Resolve takes the most specific entry: repository, namespace, then registry.
func (p pullSecret) Resolve(target authn.Resource) (authn.Authenticator, error) {
	for scope := target.String(); scope != "."; scope = path.Dir(scope) {
		for _, key := range []string{scope, "https://" + scope} {
			if config, ok := p.Auths[key]; ok && config != (authn.AuthConfig{}) {
				return authn.FromConfig(config), nil
			}
		}
	}
	return authn.Anonymous, nil
}

func explainPull(ref name.Reference, err error) error {
	if refusal, ok := errors.AsType[*transport.Error](err); ok {
		switch refusal.StatusCode {
		case http.StatusUnauthorized, http.StatusForbidden:
			return fmt.Errorf(
				"%s: access denied: set REGISTRY_AUTH_FILE to a pull secret with a current entry for %s, "+
					"or log in with podman or docker (%w)", ref.Name(), ref.Context().RegistryStr(), err)
		case http.StatusNotFound:
			return fmt.Errorf("%s: no such image: check its name and tag (%w)", ref.Name(), err)
		}
	}
	return fmt.Errorf("%s: %w", ref.Name(), err)
}
