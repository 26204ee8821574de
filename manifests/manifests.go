// Package manifests embeds the topologies. Each file is one object with example values, which a person
// can edit and apply; the suite decodes it and sets the names, the release and the user's settings.
package manifests

import (
	"embed"
	"fmt"

	"sigs.k8s.io/e2e-framework/klient/decoder"
	"sigs.k8s.io/e2e-framework/klient/k8s"
)

// Files holds the manifests.
//
//go:embed */*.yaml */*/*.yaml
var Files embed.FS

// Load decodes a manifest, into a namespace unless that is empty. The files are compiled in, so a failure is a defect.
func Load[T any, P interface {
	*T
	k8s.Object
}](path, namespace string) *T {
	object := new(T)
	if err := decoder.DecodeFile(Files, path, P(object), decoder.MutateNamespace(namespace)); err != nil {
		panic(fmt.Errorf("manifest %s: %w", path, err))
	}
	return object
}
