package pool

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/binaries"
)

// Want describes an API server. Two with one key are interchangeable.
type Want struct {
	Key      string
	Binaries binaries.Set
	// CRDs is their JSON. It is left out of a first request, as the pool needs it only to start a server.
	CRDs []byte
}

type definitions = []*apiextensionsv1.CustomResourceDefinition

// NewWant takes the CRDs in a fixed order.
func NewWant(servers binaries.Set, crds definitions) (Want, error) {
	program, err := os.Stat(servers.Path(binaries.APIServer))
	if err != nil {
		return Want{}, err
	}
	// Two caches may lead to the same servers, and the pool outlasts a link.
	if servers.Dir, err = filepath.EvalSymlinks(servers.Dir); err != nil {
		return Want{}, err
	}
	encoded, err := json.Marshal(crds)
	key := fmt.Sprintf("%s %d %x", servers.Dir, program.ModTime().UnixNano(), sha256.Sum256(encoded))
	return Want{key, servers, encoded}, err
}
