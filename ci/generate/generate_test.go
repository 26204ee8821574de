package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

const root = "../.."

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
	require(
		t,
		maps.EqualFunc(committed(), got(in.generate()), bytes.Equal),
		"%s is stale: run make generate",
		outputDir,
	)
	in.bugs[0].Name += "-renamed"
	require(t, !maps.EqualFunc(committed(), got(in.generate()), bytes.Equal), "the files do not follow the bug records")
	in.bugs[0].Topology = "unheard-of"
	require(t, strings.Contains(fmt.Sprint(in.check()), "add a hub"), "a bug without a hub is accepted")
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
		got(os.ReadFile(filepath.Join(data, "openshift-ci/schema/ci-operator-reference.yaml"))),
	)
	multiStage := whole["tests"].([]any)[0].(map[string]any)["steps"].(map[string]any)
	step := maps.Clone(multiStage["test"].([]any)[0].(map[string]any))
	step["documentation"] = ""
	registry := map[string]any{
		"ref":      step,
		"workflow": map[string]any{"as": "", "documentation": "", "steps": multiStage},
	}
	for name, content := range committed() {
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
			require(
				t,
				err == nil && e.Ref.As == as && e.Ref.Commands == as+"-commands.sh" &&
					path.Base(name) == as+"-ref.yaml",
				"%s is not named after its folder (%v)",
				name,
				err,
			)
			refs[as] = e.Ref
		default:
			require(
				t,
				e.Workflow.As == as && path.Base(name) == as+"-workflow.yaml",
				"%s is not named after its folder",
				name,
			)
			workflows[as] = e.Workflow
		}
	}
	return refs, workflows
}

var testName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,59}[a-z0-9])?$`)

func TestJobsFollowTheRules(t *testing.T) {
	refs, workflows := registryOf(t)
	in, dockerfile := got(readInputs(root)), string(got(os.ReadFile(filepath.Join(root, "ci/Dockerfile"))))
	for _, stream := range release.Supported {
		name := fmt.Sprintf(
			"config/%[1]s/%[2]s/%[1]s-%[2]s-%[3]s__periodics-%[4]s.yaml",
			in.Org,
			in.Repo,
			in.Branch,
			stream,
		)
		c := decode[configuration](committed()[name])
		require(
			t,
			c.Metadata.Variant == "periodics-"+stream.String() &&
				c.Releases.Latest.Candidate.Version == stream.String(),
			"%s is not for %s",
			name,
			stream,
		)
		for _, input := range c.Images.Items[0].Inputs {
			require(
				t,
				strings.Contains(dockerfile, "FROM "+input.As[0]+" "),
				"the Dockerfile has no stage from %s",
				input.As[0],
			)
		}
		liveJobs := map[string]int{}
		for _, job := range c.Tests {
			require(t, testName.MatchString(job.As) && job.As != "images", "%q cannot name a test", job.As)
			require(t, (job.Cron == "") != (job.Interval == ""), "%s needs exactly one schedule", job.As)
			s, target := job.Steps, config.TargetLab
			if s.Workflow != "" {
				s, target = workflows[s.Workflow].Steps, config.TargetLive
				require(t, s.Post[0].Ref == cleanupStep, "%s must clean up while its hub is there", job.As)
				require(
					t,
					got(time.ParseDuration(job.Interval)) > 24*time.Hour && job.Steps.Profile != "",
					"%s needs a profile, and to run less than daily",
					job.As,
				)
				for _, record := range in.bugs {
					if regexp.MustCompile(s.Env["REPRO_FOCUS"]).MatchString(record.Name + " " + record.Decides) {
						liveJobs[record.Name]++
					}
				}
			}
			checkSteps(t, job, s, refs, config.Defaults(target).Timeouts)
		}
		for _, record := range in.bugs {
			require(
				t,
				(liveJobs[record.Name] == 1) == (record.Topology != "bare"),
				"%s is in %d live jobs of %s",
				record.Name,
				liveJobs[record.Name],
				stream,
			)
		}
	}
}

// checkSteps requires that the job's own parameters are declared, and that its time-outs nest.
func checkSteps(t *testing.T, job test, s steps, refs map[string]*ref, limits config.Timeouts) {
	duration := func(text string) time.Duration { return got(time.ParseDuration(text)) }
	declared, total := map[string]string{}, time.Duration(0)
	for _, step := range slices.Concat(s.Pre, s.Test, s.Post) {
		if strings.HasPrefix(step.Ref, project) {
			total += duration(refs[step.Ref].Timeout) + duration(refs[step.Ref].Grace)
			for _, p := range refs[step.Ref].Env {
				declared[p.Name] = p.Default
			}
		}
	}
	for name := range maps.Keys(s.Env) {
		_, ok := declared[name]
		require(t, ok || !strings.HasPrefix(name, "REPRO_"), "%s sets %s, which no step declares", job.As, name)
	}
	step, suite := refs[s.Test[0].Ref], duration(cmp.Or(s.Env["REPRO_TIMEOUTS_RUN"], declared["REPRO_TIMEOUTS_RUN"]))
	for what, times := range map[string][]time.Duration{
		"spec, suite, step and job": {
			limits.Case, suite, suite + limits.Teardown, duration(step.Timeout), total, duration(job.Timeout),
			24 * time.Hour,
		},
		"teardown, step's and job's grace": {limits.Teardown, duration(step.Grace), time.Hour},
	} {
		require(t, slices.IsSorted(times), "%s: %s do not nest: %v", job.As, what, times)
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
