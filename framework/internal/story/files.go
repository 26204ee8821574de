package story

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/jsonfile"
	"github.com/ocp-repro/ocp-repro/internal/redact"
)

// What a case's evidence has beside verdict.StoryFile.
const (
	TextFile    = "story.txt"
	ObjectsFile = "written.yaml"
)

// Save writes a story, and the objects that were written in it, into a case's evidence.
func Save(dir string, s verdict.Story, objects []json.RawMessage) error {
	data, err := json.Marshal(s)
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, verdict.StoryFile), data, 0o644),
		os.WriteFile(filepath.Join(dir, TextFile), []byte(Text(s)), 0o644))
	if objects == nil {
		return err
	}
	var stream []byte
	for _, object := range objects {
		masked, maskErr := redact.JSON(object)
		document, yamlErr := yaml.JSONToYAML(masked)
		stream, err = append(append(stream, "---\n"...), document...), errors.Join(err, maskErr, yamlErr)
	}
	return errors.Join(err, os.WriteFile(filepath.Join(dir, ObjectsFile), stream, 0o644))
}

// Read returns the whole story of a result, given the folder of its run.
func Read(dir string, r verdict.Result) (verdict.Story, error) {
	if !filepath.IsLocal(r.Evidence) {
		return verdict.Story{}, errors.New("the result has no evidence in its run's folder")
	}
	return jsonfile.Read[verdict.Story](filepath.Join(dir, r.Evidence, verdict.StoryFile))
}
