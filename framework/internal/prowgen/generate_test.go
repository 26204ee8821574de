package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/release"
)

const root = "../../.."

func got[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func committed() map[string][]byte { return got(existing(filepath.Join(root, outputDir))) }

func decode[T any](content []byte) (document T) {
	return *got(&document, yaml.Unmarshal(content, &document))
}

func require(t *testing.T, ok bool, format string, args ...any) {
	t.Helper()
	if !ok {
		t.Errorf(format, args...)
	}
}

func TestCommittedFilesAreCurrent(t *testing.T) {
	in := got(readInputs(root))
	require(t, maps.EqualFunc(committed(), got(in.generate()), bytes.Equal), "%s is stale: run make generate",
		outputDir)
}

func TestMistakesInTheInputsAreNamed(t *testing.T) {
	for remedy, spoil := range map[string]func(*inputs){
		"add a hub":                            func(in *inputs) { delete(in.Hubs, "agent") },
		"an image of hive":                     func(in *inputs) { delete(in.BranchImages, "hive") },
		"baseImages needs hypershift-operator": func(in *inputs) { delete(in.BaseImages, cliImage) },
		`unknown component "hives"`:            func(in *inputs) { in.BranchImages["hives"] = nil },
		"master needs an image":                func(in *inputs) { in.BranchImages["hive"]["master"] = nil },
		"mce-2.8 is no branch":                 func(in *inputs) { in.BranchImages["hive"]["mce-2.8"] = nil },
		"master needs a namespace":             func(in *inputs) { in.BranchImages["hive"]["master"].Tag = "" },
		"release-4.20 is missing": func(in *inputs) {
			delete(in.BranchImages["hypershift-operator"], "release-4.20")
		},
		"release-4.18 has the image of main": func(in *inputs) {
			images := in.BranchImages["hypershift-operator"]
			images["release-4.18"] = images["main"]
		},
		"streams has 4.2:": func(in *inputs) {
			in.Streams = decode[inputs]([]byte(`streams: {4.20: {mce: "2.10"}}`)).Streams
		},
		"branchImages has replaced daily": func(in *inputs) {
			*in = inputs{}
			got(0, yaml.UnmarshalStrict([]byte(`daily: {mce: "5.1", components: {hive: {tag: hive}}}`), in))
		},
	} {
		in := got(readInputs(root))
		spoil(&in)
		require(t, strings.Contains(fmt.Sprint(in.check()), remedy), "%v does not say %q", in.check(), remedy)
	}
}

// outside lists the keys of a document that the reference lacks, or has with another type. There, the key "" stands for
// any.
func outside(at string, document, reference any) (problems []string) {
	if fmt.Sprintf("%T", document) != fmt.Sprintf("%T", reference) {
		return []string{at}
	}
	switch document := document.(type) {
	case map[string]any:
		known := reference.(map[string]any)
		for key, value := range document {
			like, named := known[key]
			if !named {
				like = known[""]
			}
			problems = append(problems, outside(at+"."+key, value, like)...)
		}
	case []any:
		for _, item := range document {
			problems = append(problems, outside(at+"[]", item, reference.([]any)[0])...)
		}
	}
	return problems
}

func TestKeysAreCIOperators(t *testing.T) {
	data := os.Getenv("REPRO_CONTRACT_DATA")
	if data == "" {
		t.Skip("needs ci-operator's reference: set REPRO_CONTRACT_DATA")
	}
	whole := decode[map[string]any](
		got(os.ReadFile(filepath.Join(data, "openshift-ci/schema/ci-operator-reference.yaml"))))
	multiStage := whole["tests"].([]any)[0].(map[string]any)["steps"].(map[string]any)
	step := maps.Clone(multiStage["test"].([]any)[0].(map[string]any))
	step["documentation"] = ""
	registry := map[string]any{
		"ref":      step,
		"workflow": map[string]any{"as": "", "documentation": "", "steps": multiStage},
	}
	files := committed()
	files["config/presubmit.yaml"] = presubmit()
	for name, content := range files {
		reference := registry
		if strings.HasPrefix(name, "config/") {
			reference = whole
		}
		problems := outside("", decode[any](content), reference)
		require(t, problems == nil, "%s: %v", name, problems)
	}
	wrong := outside("", decode[any]([]byte("{images: [a], tests: [{corn: x}]}")), whole)
	require(t, len(wrong) == 2, "a list for a map and a misspelt key gave %v", wrong)
}

func registryOf(t *testing.T) (refs map[string]*ref, workflows map[string]*workflow) {
	refs, workflows = map[string]*ref{}, map[string]*workflow{}
	for name, content := range committed() {
		dir, inRegistry := strings.CutPrefix(path.Dir(name), "step-registry/")
		as, e := strings.ReplaceAll(dir, "/", "-"), decode[entry](content)
		switch {
		case !inRegistry:
		case e.Ref != nil:
			_, err := os.Stat(filepath.Join(root, outputDir, path.Dir(name), as+"-commands.sh"))
			require(t, err == nil && e.Ref.As == as && e.Ref.Commands == as+"-commands.sh" &&
				path.Base(name) == as+"-ref.yaml", "%s is not named after its folder (%v)", name, err)
			refs[as] = e.Ref
		default:
			require(t, e.Workflow.As == as && path.Base(name) == as+"-workflow.yaml",
				"%s is not named after its folder", name)
			workflows[as] = e.Workflow
		}
	}
	return refs, workflows
}

var testName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,59}[a-z0-9])?$`)

func TestJobsFollowTheRules(t *testing.T) {
	refs, workflows := registryOf(t)
	in, dockerfile := got(readInputs(root)), string(got(os.ReadFile(filepath.Join(root, "ci/Dockerfile"))))
	variants := map[string]release.Stream{"main": release.Supported[len(release.Supported)-1]}
	for _, stream := range release.Supported {
		variants[stream.String()] = stream
	}
	for variant, stream := range variants {
		name := fmt.Sprintf("config/%[1]s/%[2]s/%[1]s-%[2]s-%[3]s__periodics-%[4]s.yaml", in.Org, in.Repo, in.Branch,
			variant)
		c := decode[configuration](committed()[name])
		require(t, c.Metadata.Variant == "periodics-"+variant &&
			c.Releases.Latest.Candidate.Version == stream.String(), "%s is not for %s", name, stream)
		require(t, c.Prowgen.SecretsDriver, "the steps of %s would get no credentials", name)
		for _, input := range c.Images.Items[0].Inputs {
			require(t, strings.Contains(dockerfile, "FROM "+input.As[0]+" "), "the Dockerfile has no stage from %s",
				input.As[0])
		}
		for _, job := range c.Tests {
			checkJob(t, job, refs, workflows)
		}
	}
}

func TestScriptsPassShellcheck(t *testing.T) {
	if _, err := exec.LookPath("shellcheck"); err != nil {
		t.Skip("needs shellcheck")
	}
	output, err := exec.Command("shellcheck",
		got(filepath.Glob(filepath.Join(root, outputDir, "step-registry/*/*/*.sh")))...).
		CombinedOutput()
	require(t, err == nil, "%v: %s", err, output)
}
