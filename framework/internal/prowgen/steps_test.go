package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/release"
)

// stepFacts is an entry of testdata/steps.yaml.
type stepFacts struct{ Needs, Takes, Images, Capabilities, Gives, Wants []string }

// unmet lists what the steps of a configuration's jobs lack, and the variables that ci-operator would refuse as unused.
func unmet(in inputs, c configuration) (problems []string) {
	var known map[string]stepFacts
	got(0, yaml.UnmarshalStrict(got(os.ReadFile("testdata/steps.yaml")), &known))
	workflows := map[string]*workflow{}
	var variables []string
	for _, e := range in.registry() {
		if e.Ref == nil {
			workflows[e.Workflow.As] = e.Workflow
			continue
		}
		own := known[e.Ref.As]
		own.Images = []string{e.Ref.From}
		for _, p := range e.Ref.Env {
			own.Takes = append(own.Takes, p.Name)
		}
		for _, d := range e.Ref.Dependencies {
			own.Images, variables = append(own.Images, d.Name), append(variables, d.Env)
		}
		known[e.Ref.As] = own
	}
	images := append(slices.Collect(maps.Keys(c.BaseImages)), "release:latest")
	for _, built := range c.Images.Items {
		images = append(images, built.To)
	}
	for _, job := range c.Tests {
		lacks := func(who string, wanted, present []string) {
			for _, item := range wanted {
				if !slices.Contains(present, item) {
					problems = append(problems, fmt.Sprintf("%s: %s lacks %s", job.As, who, item))
				}
			}
		}
		s := resolved(job, workflows)
		var set, declared, left []string
		for name, value := range s.Env {
			if value != "" {
				set = append(set, name)
			}
		}
		for _, step := range slices.Concat(s.Pre, s.Test, s.Post) {
			name := cmp.Or(step.Ref, step.Chain)
			facts := known[name]
			lacks("testdata/steps.yaml", []string{name}, slices.Collect(maps.Keys(known)))
			lacks(name, facts.Needs, set)
			lacks(name, facts.Images, images)
			lacks(name, facts.Capabilities, job.Capabilities)
			lacks(name, facts.Wants, left)
			declared, left = slices.Concat(declared, facts.Needs, facts.Takes), append(left, facts.Gives...)
		}
		lacks("every step", slices.Collect(maps.Keys(s.Env)), declared)
		lacks("every step", slices.Collect(maps.Keys(s.Dependencies)), variables)
		lacks("base_images", slices.Collect(maps.Values(s.Dependencies)), images)
	}
	return problems
}

func TestEveryStepGetsWhatItNeeds(t *testing.T) {
	in := got(readInputs(root))
	for _, c := range in.configurations() {
		problems := unmet(in, c)
		require(t, problems == nil, "%s: %q", c.Metadata.Variant, problems)
	}
	for _, stream := range release.Supported {
		text := string(got(yaml.Marshal(in.configuration(stream))))
		require(t, strings.Contains(text, "CHANNEL: stable-"+stream.String()), "%s has another's LVM", stream)
	}

	agent := in.Hubs["agent"]
	agent.Env["LVM_OPERATOR_SUB_CHANNEL"], agent.Env["MISSPELT"], agent.Capabilities = "", "x", nil
	agent.Pre[slices.Index(agent.Pre, stepName{Ref: "lvms-catalogsource"})].Ref = "unread"
	in.Hubs["agent"] = agent
	delete(in.BaseImages, "assisted-service-scripts")
	problems := fmt.Sprint(unmet(in, in.configuration(release.Supported[0])))
	for _, item := range []string{
		"LVM_OPERATOR_SUB_CHANNEL", "MISSPELT", "intranet", "lvm-catalog", "unread", "assisted-service-scripts",
	} {
		require(t, strings.Contains(problems, "lacks "+item), "%s is not missed: %s", item, problems)
	}
}
