package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/config"
)

// project names the image, and the folder in the step registry.
const project = "ocp-repro"

// The steps.
const (
	labStep       = project + "-lab"
	presubmitStep = project + "-presubmit"
	runStep       = project + "-run"
	cleanupStep   = project + "-cleanup"
	hostsStep     = project + "-hosts"
	bucketStep    = project + "-bucket"
)

// entry is one file of the step registry.
type entry struct {
	Ref      *ref      `json:"ref,omitempty"`
	Workflow *workflow `json:"workflow,omitempty"`
}

type ref struct {
	As            string       `json:"as"`
	From          string       `json:"from"`
	CLI           string       `json:"cli,omitempty"`
	Commands      string       `json:"commands"`
	Timeout       string       `json:"timeout"`
	Grace         string       `json:"grace_period"`
	Resources     resources    `json:"resources"`
	NestedPodman  bool         `json:"nested_podman,omitempty"`
	Credentials   []credential `json:"credentials,omitempty"`
	Dependencies  []dependency `json:"dependencies,omitempty"`
	Env           []parameter  `json:"env"`
	Documentation string       `json:"documentation"`
}

type resources struct {
	Requests struct {
		CPU    string `json:"cpu"`
		Memory string `json:"memory"`
	} `json:"requests"`
}

type credential struct {
	Namespace string `json:"namespace"`
	Bundle    string `json:"bundle"`
	MountPath string `json:"mount_path"`
}

type dependency struct {
	Name string `json:"name"`
	Env  string `json:"env"`
}

type parameter struct {
	Name          string `json:"name"`
	Default       string `json:"default"`
	Documentation string `json:"documentation"`
}

type workflow struct {
	As            string `json:"as"`
	Steps         steps  `json:"steps"`
	Documentation string `json:"documentation"`
}

type steps struct {
	Profile      string            `json:"cluster_profile,omitempty"`
	Workflow     string            `json:"workflow,omitempty"`
	BestEffort   bool              `json:"allow_best_effort_post_steps,omitempty"`
	Env          map[string]string `json:"env,omitempty"`
	Dependencies map[string]string `json:"dependencies,omitempty"`
	Pre          []stepName        `json:"pre,omitempty"`
	Test         []stepName        `json:"test,omitempty"`
	Post         []stepName        `json:"post,omitempty"`
}

type stepName struct {
	Ref   string `json:"ref,omitempty"`
	Chain string `json:"chain,omitempty"`
}

func requests(cpu, memory string) (r resources) {
	r.Requests.CPU, r.Requests.Memory = cpu, memory
	return r
}

func workflowName(topology string) string { return project + "-" + topology }

func (e entry) path() string {
	var name, kind string
	if e.Ref != nil {
		name, kind = e.Ref.As, "ref"
	} else {
		name, kind = e.Workflow.As, "workflow"
	}
	return fmt.Sprintf("step-registry/%s/%s/%s-%s.yaml", project, strings.TrimPrefix(name, project+"-"), name, kind)
}

// settings declares the suite's own variables as a step's parameters. Each is KEY or KEY=DEFAULT.
func settings(wanted ...string) (parameters []parameter) {
	all := config.Settings()
	for _, text := range wanted {
		key, value, _ := strings.Cut(text, "=")
		s := all[slices.IndexFunc(all, func(s config.Setting) bool { return s.Key == key })]
		parameters = append(parameters, parameter{s.Variable, value, s.Help})
	}
	return parameters
}

// onDemand declares the parameters that a run started through Gangway can set.
func onDemand(keys ...string) []parameter {
	parameters := settings(keys...)
	for i, p := range parameters {
		parameters[i].Name = config.OverridePrefix + p.Name
		parameters[i].Documentation = "for a run on demand: " + p.Documentation
	}
	return parameters
}

func newRef(name string, timeout, grace time.Duration, documentation string) *ref {
	return &ref{
		As:            name,
		From:          project,
		Commands:      name + "-commands.sh",
		Timeout:       timeout.String(),
		Grace:         grace.String(),
		Resources:     requests("200m", "500Mi"),
		Documentation: documentation,
	}
}

var payload = dependency{"release:latest", "RELEASE_IMAGE_LATEST"}

func (in inputs) registry() []entry {
	entries := []entry{
		{Ref: in.labRef()}, {Ref: presubmitRef()}, {Ref: runRef()}, {Ref: cleanupRef()}, {Ref: hostsRef()},
		{Ref: bucketRef()},
	}
	for _, topology := range in.topologies() {
		entries = append(entries, entry{Workflow: in.workflow(topology)})
	}
	return entries
}

func (in inputs) labRef() *ref {
	limits := labBudget(dailyRunTime)
	r := newRef(labStep, limits.step, runGrace,
		"Runs reproducers in the lab, each with its real component. It needs no cloud.")
	// The components run in a user and network namespace, which an ordinary pod may not make.
	r.NestedPodman, r.Dependencies, r.Resources = true, []dependency{payload}, requests("4", "6Gi")
	// A dependency cannot be optional, so each is the suite's own image until a job names another.
	r.Dependencies = append(r.Dependencies, dependency{project, "NO_IMAGE"})
	for _, name := range slices.Sorted(maps.Keys(in.BranchImages)) {
		r.Dependencies = append(r.Dependencies, dependency{project, imageVariable(name)})
	}
	r.Credentials = []credential{{"test-credentials", "ci-pull-credentials", "/etc/ci-pull-credentials"}}
	r.Env = slices.Concat(settings("release", "labelFilter", "component", "mce", "noIsolation", "procs=2",
		"pullSecret=/etc/ci-pull-credentials/.dockerconfigjson", "timeouts.run="+limits.run.String()),
		onDemand("focus", "labelFilter", "expect", "repeat", "component", "mce"))
	return r
}

// presubmitImage is what ci/presubmit.yaml builds in a component's repository: its source and compiler, with repro.
const presubmitImage = "src-with-repro"

func presubmitRef() *ref {
	limits := labBudget(presubmitRunTime)
	r := newRef(presubmitStep, limits.step, runGrace,
		"Builds a pull request, and runs its component's bugs in the lab. It fails only for what the change broke.")
	r.From, r.NestedPodman, r.Resources = presubmitImage, true, requests("4", "8Gi")
	r.Env = settings("build", "labelFilter", "noIsolation", "procs=2", "timeouts.run="+limits.run.String())
	return r
}

func runRef() *ref {
	limits := liveBudget()
	r := newRef(runStep, limits.step, runGrace,
		"Runs reproducers on the hub of $SHARED_DIR/kubeconfig. It fails on a surprise, or when it cannot tell.")
	r.Dependencies = []dependency{payload}
	r.Env = slices.Concat(settings("release", "focus", "baseDomain", "hive.region", "aws.roleARN",
		"aws.loseManagementNode", "timeouts.run="+limits.run.String()), onDemand("focus", "expect",
		"repeat"), []parameter{
		{"BASE_DOMAIN", "origin-ci-int-aws.dev.rhcloud.com", "the DNS zone of an AWS profile that names none"},
	})
	return r
}

func cleanupRef() *ref {
	r := newRef(cleanupStep, cleanupTime, shortGrace,
		"Removes whatever "+runStep+" left, and fails if anything remains. It must come before the hub is destroyed.")
	r.Env = append(settings("aws.roleARN", "timeouts.teardown="+cleanupTeardown.String(),
		"aws.clusterGrace="+destroyGrace.String(), "aws.infraGrace="+destroyGrace.String()),
		parameter{"RUN_END_SECONDS", fmt.Sprint(cleanupWait.Seconds()), "how long an aborted run may take to end"})
	return r
}

func hostsRef() *ref {
	r := newRef(hostsStep, 10*time.Minute, shortGrace,
		"Gives dev-scripts' extra workers to "+runStep+" as its inventory, with DNS and a proxy for their clusters.")
	r.From = "dev-scripts"
	r.Env = []parameter{{
		"EXTRA_BAREMETALHOSTS_FILE", "/root/dev-scripts/ocp/ostest/extra_baremetalhosts.json",
		"where dev-scripts lists its extra workers",
	}}
	return r
}

func bucketRef() *ref {
	r := newRef(bucketStep, 25*time.Minute, shortGrace,
		"Has MCE's HyperShift operator keep its OIDC documents in a bucket of the leased AWS account.")
	r.From, r.CLI = "upi-installer", "latest"
	r.Env = []parameter{
		{"OIDC_BUCKET_PREFIX", project + "-oidc-", "the bucket's name, up to the number of the account"},
		{"OIDC_BUCKET_REGION", "us-east-1", "the bucket's region"},
	}
	return r
}

func (in inputs) workflow(topology string) *workflow {
	hub, env := in.Hubs[topology], map[string]string{}
	for name, value := range hub.Env {
		if !in.variesByStream(value) {
			env[name] = value
		}
	}
	return &workflow{
		As:            workflowName(topology),
		Documentation: fmt.Sprintf("Installs %s, and runs the cases that REPRO_FOCUS names on it.", hub.About),
		Steps: steps{
			BestEffort: true,
			Env:        env,
			Pre:        hub.Pre,
			Test:       []stepName{{Ref: runStep}},
			Post:       slices.Concat([]stepName{{Ref: cleanupStep}}, hub.Post),
		},
	}
}
