package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// branchImages are a component's, by the name of the branch. A branch that publishes none has nil.
type branchImages map[string]*imageTag

// dailyJob runs bugs in the lab.
type dailyJob struct {
	name   string
	stream release.Stream
	// mce is the version that the results of all its images are filed under.
	mce    string
	filter string
	// images are by component.
	images map[string]imageTag
}

// runsDaily reports a bug whose component the lab can run for real.
func runsDaily(record bug.Record) bool {
	c := component.Find(record.Component)
	return c != nil && c.RunsIn(record.Topology)
}

func mainBranch(c *component.Component) component.Branch { return c.Branches[len(c.Branches)-1] }

func imageVariable(name string) string {
	return "IMAGE_OF_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
}

// dailyComponents are those at fault in some bug that runs daily. A job for any other would select nothing, and fail.
func (in inputs) dailyComponents() []*component.Component {
	names := map[string]bool{}
	for _, record := range in.bugs {
		names[record.Component] = names[record.Component] || runsDaily(record)
	}
	return slices.DeleteFunc(component.All(), func(c *component.Component) bool { return !names[c.Name] })
}

// newDailyJob is for one component, because a run ends when one of its images cannot be had.
func newDailyJob(c *component.Component, stream release.Stream, mce string) dailyJob {
	return dailyJob{name: "lab-" + c.Name, stream: stream, mce: mce, filter: "component:" + c.Name}
}

// streamJobs leaves out a component that is neither in the payload nor has an image of a branch of the stream's own.
func (in inputs) streamJobs(stream release.Stream) (jobs []dailyJob) {
	for _, c := range in.dailyComponents() {
		job := newDailyJob(c, stream, productsOf(stream).MCE)
		if images, outsidePayload := in.BranchImages[c.Name]; outsidePayload {
			branch, _ := c.BranchOf(stream.String())
			if images[branch.Name] == nil || branch.Name == mainBranch(c).Name {
				continue
			}
			job.images = map[string]imageTag{c.Name: *images[branch.Name]}
		}
		jobs = append(jobs, job)
	}
	return jobs
}

// mainConfiguration tests the main branch of each component that no payload has.
func (in inputs) mainConfiguration() configuration {
	all := in.newPeriodics("main", newestStream())
	for _, c := range in.dailyComponents() {
		images, outsidePayload := in.BranchImages[c.Name]
		if !outsidePayload {
			continue
		}
		branch := mainBranch(c)
		job := newDailyJob(c, newestStream(), branch.Version)
		job.images = map[string]imageTag{c.Name: *images[branch.Name]}
		// There it plays a part in other components' bugs.
		for _, topology := range c.AlsoIn {
			job.filter += " || topology:" + topology
		}
		all.addDaily(job)
	}
	return all
}

func (c *configuration) addDaily(job dailyJob) {
	s := steps{
		// The job's images are in a namespace of its own, which this step opens to pulls.
		Pre:  []stepName{{Ref: "ipi-install-rbac"}},
		Test: []stepName{{Ref: labStep}},
		Env: map[string]string{
			"REPRO_RELEASE": job.stream.String(), "REPRO_MCE": job.mce, "REPRO_LABEL_FILTER": job.filter,
		},
		Dependencies: map[string]string{},
	}
	for name, image := range job.images {
		alias := "daily-" + name // The bare name may be cliImage.
		c.BaseImages[alias], s.Dependencies[imageVariable(name)] = image, alias
	}
	c.Tests = append(c.Tests, test{
		As: job.name, Cron: "@daily", Capabilities: []string{"nested-podman"}, Steps: s,
		Timeout: labBudget(dailyRunTime).job.String(),
	})
}

func (in inputs) checkBranchImages() error {
	var errs []error
	for _, record := range in.bugs {
		_, given := in.BranchImages[record.Component]
		if runsDaily(record) && component.Find(record.Component).Image.Tag == "" && !given {
			errs = append(errs, fmt.Errorf("%s needs an image of %s: add it to branchImages in ci/jobs.yaml",
				record.Name, record.Component))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(in.BranchImages)) {
		for _, problem := range in.BranchImages[name].problems(name) {
			errs = append(errs, fmt.Errorf("ci/jobs.yaml: branchImages.%s: %s", name, problem))
		}
	}
	return errors.Join(errs...)
}

func (images branchImages) problems(name string) (all []string) {
	c, err := component.Get(name)
	if err != nil {
		return []string{err.Error()}
	}
	if len(c.Branches) == 0 {
		return []string{"the component must declare its Branches"}
	}
	main, unknown := mainBranch(c).Name, maps.Clone(images)
	for _, branch := range c.Branches {
		delete(unknown, branch.Name)
		switch image, listed := images[branch.Name]; {
		case image == nil && branch.Name == main:
			all = append(all, main+" needs an image")
		case !listed:
			all = append(all, branch.Name+" is missing: give its image, or null if it publishes none")
		case image == nil:
		case image.Namespace == "" || image.Name == "" || image.Tag == "":
			all = append(all, branch.Name+" needs a namespace, a name and a tag")
		case branch.Name != main && images[main] != nil && *image == *images[main]:
			all = append(all, branch.Name+" has the image of "+main+": give its own, or null")
		}
	}
	for _, branch := range slices.Sorted(maps.Keys(unknown)) {
		all = append(all, branch+" is no branch that the component declares")
	}
	return all
}
