package nodesizing

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"text/template"

	configv1 "github.com/openshift/api/config/v1"
	"sigs.k8s.io/yaml"
)

// render returns the content that a worker gets for one of the operator's file templates.
func render(templates, name string, node Node) (string, error) {
	folder := os.DirFS(templates)
	path := "common/_base/files/" + name
	if own, _ := fs.Glob(folder, "worker/*/_base/files/"+name); len(own) > 0 {
		path = own[len(own)-1] // a role's own copy wins, and so does the later of two
	}
	parsed, err := template.ParseFS(folder, path)
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", templates, err)
	}
	var cluster struct{ Infra configv1.Infrastructure }
	cluster.Infra.Status.ControlPlaneTopology = node.Topology
	var rendered bytes.Buffer
	if err := parsed.Execute(&rendered, cluster); err != nil {
		return "", fmt.Errorf("rendering %s: %w", path, err)
	}
	var file struct {
		Contents struct {
			Inline string `json:"inline"`
		} `json:"contents"`
	}
	if err := yaml.Unmarshal(rendered.Bytes(), &file); err != nil {
		return "", fmt.Errorf("reading %s: %w", path, err)
	}
	return file.Contents.Inline, nil
}
