package acceptance_test

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"
)

// randomUID is what OpenShift might give a pod. Only root can become it; anyone else runs the steps as themselves.
const randomUID = 1000680000

// prowJob imitates what ci-operator gives the steps of one of the generated jobs.
type prowJob struct {
	t *testing.T
	// root stands for the pod's file system. env is the same for every step, and parameters reach only those that
	// declare them.
	root            string
	env, parameters map[string]string
	// images reach the steps that depend on them, by the job's name for each.
	images map[string]string
	// dependencies are the images that the job gives in the place of a step's own, by their variables.
	dependencies map[string]string
	// asSelf runs the steps as the tests' user, the only one whom the tests' labs serve.
	asSelf bool
	// workDir is that of the steps' image, if they need it.
	workDir string
}

type ciSteps struct {
	Workflow          string
	Env, Dependencies map[string]string
}

func readCI[T any](t *testing.T, pattern string) (document T) {
	t.Helper()
	must(t, yaml.Unmarshal(readCIFile(t, pattern), &document))
	return document
}

func readCIFile(t *testing.T, pattern string) []byte {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(checkout, "ci", pattern))
	NewWithT(t).Expect(paths).To(HaveLen(1), pattern)
	content, err := os.ReadFile(paths[0])
	must(t, err)
	return content
}

func newProwJob(t *testing.T, variant, name string) *prowJob {
	root, err := os.MkdirTemp("", "repro-pod-") // A test's own folder is closed to other users.
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	j := &prowJob{
		t:          t,
		root:       root,
		parameters: map[string]string{},
		images:     map[string]string{"ocp-repro": "lab.invalid/pipeline:ocp-repro"},
		env: map[string]string{
			"PATH":                      root + "/bin:/usr/bin:/bin",
			"TMPDIR":                    root + "/tmp",
			"SHARED_DIR":                root + "/shared",
			"CLUSTER_PROFILE_DIR":       root + "/profile",
			"OPENSHIFT_CI":              "true",
			"JOB_NAME":                  "periodic-" + name,
			"BUILD_ID":                  "1901",
			"PROW_JOB_ID":               strings.ToLower(rand.Text()),
			"AWS_EC2_METADATA_DISABLED": "true",
		},
	}
	for _, variable := range regexp.MustCompile(`(?m)^ENV (\w+)=(.*)$`).
		FindAllStringSubmatch(string(readCIFile(t, "Dockerfile")), -1) {
		j.env[variable[1]] = root + variable[2]
	}
	for _, test := range readCI[struct {
		Tests []struct {
			As    string
			Steps ciSteps
		}
	}](t, "ci-operator/config/*/*/*__periodics-"+variant+".yaml").Tests {
		if test.As == name && test.Steps.Workflow != "" {
			maps.Copy(j.parameters, readCI[struct{ Workflow struct{ Steps ciSteps } }](t,
				"ci-operator/step-registry/*/*/"+test.Steps.Workflow+"-workflow.yaml").Workflow.Steps.Env)
		}
		if test.As == name {
			maps.Copy(j.parameters, test.Steps.Env)
			j.dependencies = test.Steps.Dependencies
		}
	}
	for _, dir := range []string{"bin", "tmp", "shared", "profile"} {
		must(t, os.Mkdir(filepath.Join(root, dir), 0o755))
	}
	j.copy("bin/repro", program())
	return j
}

func (j *prowJob) write(name, content string) string {
	path := filepath.Join(j.root, name)
	must(j.t, os.WriteFile(path, []byte(content), 0o755))
	return path
}

func (j *prowJob) copy(name, from string) {
	output, err := exec.Command("cp", "--recursive", "--dereference", from, filepath.Join(j.root, name)).
		CombinedOutput()
	NewWithT(j.t).Expect(err).To(Succeed(), string(output))
}

// step starts one of the registry's scripts.
func (j *prowJob) step(name string) *process {
	t := j.t
	dir, err := os.MkdirTemp(j.root, name)
	must(t, err)
	p, env := command(dir), maps.Clone(j.env)
	env["ARTIFACT_DIR"] = p.artifacts
	ref := readCI[struct {
		Ref struct {
			Commands     string
			Env          []struct{ Name, Default string }
			Dependencies []struct{ Name, Env string }
		}
	}](t, "ci-operator/step-registry/*/*/"+name+"-ref.yaml").Ref
	for _, parameter := range ref.Env {
		if env[parameter.Name] = parameter.Default; j.parameters[parameter.Name] != "" {
			env[parameter.Name] = j.parameters[parameter.Name]
		}
	}
	for _, dependency := range ref.Dependencies {
		if image := j.images[cmp.Or(j.dependencies[dependency.Env], dependency.Name)]; image != "" {
			env[dependency.Env] = image
		}
	}
	p.cmd.Path, p.cmd.Dir, p.cmd.Env = "/bin/bash", cmp.Or(j.workDir, dir), nil
	p.cmd.Args = []string{
		"bash", j.write(ref.Commands, string(readCIFile(t, "ci-operator/step-registry/*/*/"+ref.Commands))),
	}
	for variable, value := range env {
		p.cmd.Env = append(p.cmd.Env, fmt.Sprintf("%s=%s", variable, value))
	}
	if os.Geteuid() == 0 && !j.asSelf {
		p.cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: randomUID}}
		must(t, filepath.WalkDir(j.root,
			func(path string, _ fs.DirEntry, _ error) error { return os.Lchown(path, randomUID, 0) }))
	}
	return p.start(t)
}
