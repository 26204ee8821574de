// Command prowgen writes the ci-operator configurations and the step registry's YAML. Run it from the repository's
// root.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	_ "github.com/ocp-repro/ocp-repro/framework/components"
	"github.com/ocp-repro/ocp-repro/framework/components/agent"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

// outputDir is laid out like the ci-operator folder of openshift/release. Every YAML file in it is generated.
const outputDir = "ci/ci-operator"

// inputs is ci/jobs.yaml, with the bug records.
type inputs struct {
	Org          string                  `json:"org"`
	Repo         string                  `json:"repo"`
	Branch       string                  `json:"branch"`
	BuildRoot    imageTag                `json:"buildRoot"`
	BaseImages   map[string]imageTag     `json:"baseImages"`
	Streams      map[string]products     `json:"streams"`
	BranchImages map[string]branchImages `json:"branchImages"`
	Hubs         map[string]hub          `json:"hubs"`
	// Daily is read only to say what has replaced it.
	Daily json.RawMessage `json:"daily"`

	bugs []bug.Record
}

// products are those of one stream's time.
type products struct {
	MCE string `json:"mce"`
	OCM string `json:"ocm"`
}

// productsOf goes by the agent provider, whose branches are named after MCE's image streams.
func productsOf(stream release.Stream) products {
	branch, _ := agent.Component.BranchOf(stream.String())
	return products{branch.Version, strings.TrimPrefix(branch.Name, "release-")}
}

// hubProducts are those of a stream's live hubs.
func (in inputs) hubProducts(stream release.Stream) products {
	given, usual := in.Streams[stream.String()], productsOf(stream)
	return products{cmp.Or(given.MCE, usual.MCE), cmp.Or(given.OCM, usual.OCM)}
}

type hub struct {
	Job          string            `json:"job"`
	About        string            `json:"about"`
	Interval     string            `json:"interval"`
	Profile      string            `json:"profile"`
	Capabilities []string          `json:"capabilities"`
	Pre          []stepName        `json:"pre"`
	Post         []stepName        `json:"post"`
	Env          map[string]string `json:"env"`
}

func main() {
	log.SetFlags(0)
	in, err := readInputs(".")
	if err != nil {
		log.Fatal(err)
	}
	files, err := in.generate()
	if err != nil {
		log.Fatal(err)
	}
	if err := replace(outputDir, files); err != nil {
		log.Fatal(err)
	}
}

func readInputs(root string) (in inputs, err error) {
	text, err := textfile.Read(filepath.Join(root, "ci/jobs.yaml"))
	if err != nil {
		return in, err
	}
	if err := yaml.UnmarshalStrict(text, &in); err != nil {
		return in, fmt.Errorf("ci/jobs.yaml: %w", err)
	}
	records, err := filepath.Glob(filepath.Join(root, "reproducers/*/*/bug.yaml"))
	for _, path := range records {
		text, readErr := textfile.Read(path)
		record, parseErr := bug.Parse(text)
		in.bugs, err = append(in.bugs, record), errors.Join(err, readErr, parseErr)
	}
	return in, errors.Join(err, in.check())
}

func (in inputs) check() error {
	if in.Daily != nil {
		return errors.New("ci/jobs.yaml: branchImages has replaced daily, and lists an image for each branch; " +
			"also add " + cliImage + " to baseImages. See docs/prow.md")
	}
	errs := []error{in.checkBranchImages()}
	if _, given := in.BaseImages[cliImage]; !given {
		errs = append(errs, errors.New("ci/jobs.yaml: baseImages needs "+cliImage+", which has the hypershift CLI"))
	}
	for _, record := range in.bugs {
		if _, known := in.Hubs[record.Topology]; !known {
			errs = append(errs,
				fmt.Errorf("%s needs the topology %q: add a hub for it to ci/jobs.yaml", record.Name, record.Topology))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(in.Streams)) {
		if !slices.ContainsFunc(release.Supported, func(s release.Stream) bool { return s.String() == name }) {
			errs = append(errs,
				fmt.Errorf("ci/jobs.yaml: streams has %s: use one of %s, in quotes", name, release.Supported))
		}
	}
	return errors.Join(errs...)
}

// topologies lists those that some bug needs, and that have a live job.
func (in inputs) topologies() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(in.Hubs)),
		func(topology string) bool { return len(in.bugsOn(topology)) == 0 || in.Hubs[topology].Job == "" })
}

func (in inputs) bugsOn(topology string) []bug.Record {
	return slices.DeleteFunc(slices.Clone(in.bugs), func(r bug.Record) bool { return r.Topology != topology })
}

// generate gives each file's content by its path under outputDir.
func (in inputs) generate() (files map[string][]byte, err error) {
	files = map[string][]byte{}
	add := func(path string, document any) {
		content, marshalErr := yaml.Marshal(document)
		files[path], err = content, errors.Join(err, marshalErr)
	}
	for _, c := range in.configurations() {
		add(c.Metadata.path(), c)
	}
	for _, entry := range in.registry() {
		add(entry.path(), entry)
	}
	return files, err
}

// existing reads the generated files that are under dir now.
func existing(dir string) (map[string][]byte, error) {
	files, tree := map[string][]byte{}, os.DirFS(dir)
	return files, fs.WalkDir(tree, ".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".yaml" {
			files[path], err = fs.ReadFile(tree, path)
		}
		return err
	})
}

func replace(dir string, files map[string][]byte) error {
	old, err := existing(dir)
	errs := []error{err}
	for path := range old {
		errs = append(errs, os.Remove(filepath.Join(dir, path)))
	}
	for path, content := range files {
		path = filepath.Join(dir, path)
		errs = append(errs, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644))
	}
	return errors.Join(errs...)
}
