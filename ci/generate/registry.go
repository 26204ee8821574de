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
	labStep     = project + "-lab"
	runStep     = project + "-run"
	cleanupStep = project + "-cleanup"
	hostsStep   = project + "-hosts"
)

// entry is one file of the step registry.
type entry struct {
	Ref      *ref      `json:"ref,omitempty"`
	Workflow *workflow `json:"workflow,omitempty"`
}

type ref struct {
	As            string       `json:"as"`
	From          string       `json:"from"`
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
	Name      string `json:"name"`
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
	Profile    string            `json:"cluster_profile,omitempty"`
	Workflow   string            `json:"workflow,omitempty"`
	BestEffort bool              `json:"allow_best_effort_post_steps,omitempty"`
	Env        map[string]string `json:"env"`
	Pre        []stepName        `json:"pre,omitempty"`
	Test       []stepName        `json:"test,omitempty"`
	Post       []stepName        `json:"post,omitempty"`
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

func (in inputs) registry() []entry {
	payload := []dependency{{"release:latest", "RELEASE_IMAGE_LATEST"}}
	inLab, live := budgetFor(config.TargetLab, in.bugs), in.liveBudget()

	lab := newRef(
		labStep,
		inLab.step,
		inLab.grace,
		"Runs in the lab each reproducer whose component is in the payload, or is given. It needs no cloud.",
	)
	// The components run in a user and network namespace, which an ordinary pod may not make.
	lab.NestedPodman, lab.Dependencies, lab.Resources = true, payload, requests("4", "6Gi")
	lab.Credentials = []credential{{"test-credentials", "ci-pull-credentials", "/etc/ci-pull-credentials"}}
	lab.Env = slices.Concat(
		settings(
			"release",
			"component",
			"mce",
			"noIsolation",
			"procs=2",
			"pullSecret=/etc/ci-pull-credentials/.dockerconfigjson",
			"timeouts.run="+inLab.run.String(),
		),
		onDemand("focus", "expect", "repeat", "component", "mce"),
	)

	run := newRef(
		runStep,
		live.step,
		live.grace,
		"Runs reproducers on the hub of $SHARED_DIR/kubeconfig. It fails only on news, or when it cannot tell.",
	)
	run.Dependencies = payload
	run.Env = slices.Concat(
		settings(
			"release",
			"focus",
			"baseDomain",
			"hive.region",
			"aws.roleARN",
			"aws.loseManagementNode",
			"timeouts.run="+live.run.String(),
		),
		onDemand("focus", "expect", "repeat"),
	)

	cleanup := newRef(
		cleanupStep,
		live.cleanup,
		time.Minute,
		"Removes whatever "+runStep+" left, and fails if anything remains. It must come before the hub is destroyed.",
	)
	cleanup.Env = settings("aws.roleARN")

	hosts := newRef(
		hostsStep,
		10*time.Minute,
		time.Minute,
		"Gives dev-scripts' extra workers to "+runStep+" as its inventory, and points a DNS domain at the hub.",
	)
	hosts.From = "dev-scripts"
	hosts.Env = []parameter{
		{
			"EXTRA_BAREMETALHOSTS_FILE",
			"/root/dev-scripts/ocp/ostest/extra_baremetalhosts.json",
			"where dev-scripts lists its extra workers",
		},
	}

	entries := []entry{{Ref: lab}, {Ref: run}, {Ref: cleanup}, {Ref: hosts}}
	for _, topology := range in.topologies() {
		entries = append(entries, entry{Workflow: in.workflow(topology)})
	}
	return entries
}

func (in inputs) workflow(topology string) *workflow {
	hub, bugs := in.Hubs[topology], in.bugsOn(topology)
	var names []string
	for _, record := range bugs {
		names = append(names, record.Name)
	}
	env := map[string]string{
		"REPRO_FOCUS":        "^(" + strings.Join(names, "|") + `)\s`,
		"REPRO_TIMEOUTS_RUN": budgetFor(config.TargetLive, bugs).run.String(),
	}
	maps.Copy(env, hub.Env)
	return &workflow{
		As: workflowName(
			topology,
		),
		Documentation: fmt.Sprintf("Installs %s, and runs %s on it.", hub.About, strings.Join(names, " and ")),
		Steps: steps{
			BestEffort: true,
			Env:        env,
			Pre:        hub.Pre,
			Test:       []stepName{{Ref: runStep}},
			Post:       slices.Concat([]stepName{{Ref: cleanupStep}}, hub.Post),
		},
	}
}
