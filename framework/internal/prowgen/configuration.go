package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// configuration is the part of ci-operator's configuration that these jobs use.
type configuration struct {
	BaseImages map[string]imageTag `json:"base_images"`
	BuildRoot  struct {
		Tag imageTag `json:"image_stream_tag"`
	} `json:"build_root"`
	Images struct {
		Items []imageBuildStep `json:"items"`
	} `json:"images"`
	Promotion struct {
		To []promotionTarget `json:"to"`
	} `json:"promotion,omitzero"`
	Prowgen struct {
		// SecretsDriver mounts the steps' credentials. Without it, a step that names a bundle cannot start.
		SecretsDriver bool `json:"enable_secrets_store_csi_driver"`
	} `json:"prowgen,omitzero"`
	Releases struct {
		Latest struct {
			Candidate candidate `json:"candidate"`
		} `json:"latest"`
	} `json:"releases,omitzero"`
	Resources map[string]resources `json:"resources"`
	Tests     []test               `json:"tests,omitempty"`
	Metadata  metadata             `json:"zz_generated_metadata"`
}

// promotionTarget publishes each image as NAMESPACE/IMAGE:TAG.
type promotionTarget struct {
	Namespace string `json:"namespace"`
	Tag       string `json:"tag"`
}

// promoted is the name by which other repositories' jobs know the suite's image.
var promoted = imageTag{"ci", project, "latest"}

type imageTag struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Tag       string `json:"tag"`
}

type imageBuildStep struct {
	Dockerfile string                `json:"dockerfile_path"`
	Inputs     map[string]imageInput `json:"inputs"`
	To         string                `json:"to"`
}

// imageInput puts one of the job's images in the place of a FROM line.
type imageInput struct {
	As []string `json:"as"`
}

type candidate struct {
	Product string `json:"product"`
	Stream  string `json:"stream"`
	Version string `json:"version"`
}

type test struct {
	As           string   `json:"as"`
	Capabilities []string `json:"capabilities,omitempty"`
	Cron         string   `json:"cron,omitempty"`
	Interval     string   `json:"minimum_interval,omitempty"`
	Steps        steps    `json:"steps"`
	Timeout      string   `json:"timeout"`
}

type metadata struct {
	Org     string `json:"org"`
	Repo    string `json:"repo"`
	Branch  string `json:"branch"`
	Variant string `json:"variant,omitempty"`
}

func (m metadata) path() string {
	name := m.Branch
	if m.Variant != "" {
		name += "__" + m.Variant
	}
	return fmt.Sprintf("config/%[1]s/%[2]s/%[1]s-%[2]s-%[3]s.yaml", m.Org, m.Repo, name)
}

// cliImage is the base image that has the hypershift CLI. The borrowed step hypershift-install knows it by this name.
const cliImage = "hypershift-operator"

// configurations has one for each stream, that of the main branches, and the one that publishes the image.
func (in inputs) configurations() (all []configuration) {
	for _, stream := range release.Supported {
		all = append(all, in.configuration(stream))
	}
	return append(all, in.mainConfiguration(), in.imageConfiguration())
}

func newestStream() release.Stream { return release.Supported[len(release.Supported)-1] }

// imageConfiguration builds the image for each pull request, and publishes it after each merge.
func (in inputs) imageConfiguration() configuration {
	c := in.buildsSuite(newestStream())
	c.Promotion.To = []promotionTarget{{promoted.Namespace, promoted.Tag}}
	return c
}

// newPeriodics has no jobs yet.
func (in inputs) newPeriodics(variant string, stream release.Stream) configuration {
	c := in.buildsSuite(stream)
	c.Metadata.Variant, c.Prowgen.SecretsDriver = "periodics-"+variant, true
	// Only a candidate gives the job the label by which Sippy knows its release.
	c.Releases.Latest.Candidate = candidate{"ocp", "nightly", stream.String()}
	return c
}

func (in inputs) buildsSuite(stream release.Stream) (c configuration) {
	c.Metadata = metadata{Org: in.Org, Repo: in.Repo, Branch: in.Branch}
	c.BuildRoot.Tag = in.BuildRoot
	c.BaseImages = map[string]imageTag{cliImage: in.baseImage(cliImage, stream)}
	c.Images.Items = []imageBuildStep{{Dockerfile: "ci/Dockerfile", To: project, Inputs: map[string]imageInput{
		"root":   {[]string{"docker.io/library/golang:1.26"}},
		cliImage: {[]string{"quay.io/hypershift/hypershift-operator:latest"}},
	}}}
	c.Resources = map[string]resources{"*": requests("100m", "200Mi"), project: requests("2", "4Gi")}
	return c
}

func (in inputs) baseImage(name string, stream release.Stream) imageTag {
	image := in.BaseImages[name]
	image.Name = in.expand(image.Name, stream)
	return image
}

func (in inputs) configuration(stream release.Stream) configuration {
	c := in.newPeriodics(stream.String(), stream)
	for name := range in.BaseImages {
		c.BaseImages[name] = in.baseImage(name, stream)
	}
	for _, job := range in.streamJobs(stream) {
		c.addDaily(job)
	}
	for _, topology := range in.topologies() {
		c.Tests = append(c.Tests, in.liveJobs(topology, stream)...)
	}
	return c
}

// liveJobs gives each bug a job of its own, or several: no hub lives long enough for two installs and their cases.
// They are numbered, because Sippy takes the words of a job's name for its platform and features.
func (in inputs) liveJobs(topology string, stream release.Stream) (jobs []test) {
	hub := in.Hubs[topology]
	for _, record := range in.bugsOn(topology) {
		var live []string
		for _, c := range record.Cases {
			if c.Needs != bug.Lab {
				live = append(live, c.Name)
			}
		}
		for cases := range slices.Chunk(live, casesPerJob()) {
			env := map[string]string{
				"REPRO_RELEASE": stream.String(),
				"REPRO_FOCUS":   fmt.Sprintf("^%s (%s)$", record.Name, strings.Join(cases, "|")),
			}
			for name, value := range hub.Env {
				if in.variesByStream(value) {
					env[name] = in.expand(value, stream)
				}
			}
			name := hub.Job
			if len(jobs) > 0 {
				name = fmt.Sprintf("%s-%d", hub.Job, len(jobs)+1)
			}
			jobs = append(jobs, test{
				As: name, Capabilities: hub.Capabilities, Interval: hub.Interval, Timeout: liveBudget().job.String(),
				Steps: steps{Profile: hub.Profile, Workflow: workflowName(topology), Env: env},
			})
		}
	}
	return jobs
}

func (in inputs) expand(text string, stream release.Stream) string {
	p := in.hubProducts(stream)
	return strings.NewReplacer("$STREAM", stream.String(), "$MCE", p.MCE, "$OCM", p.OCM).Replace(text)
}

func (in inputs) variesByStream(text string) bool {
	return in.expand(text, release.Supported[0]) != text
}
