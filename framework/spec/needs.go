package spec

import (
	"errors"
	"fmt"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Needs is what a job takes of a live hub while it runs. A job with a lab of its own takes nothing.
type Needs struct {
	Clusters int
	// Hosts is the inventory of bare-metal hosts, which serves one job at a time.
	Hosts bool
}

// Needs counts what the job's topology would make.
func (b Batch) Needs(job Job) (needs Needs) {
	if b.Config.Target != config.TargetLive || Find(job.Bug).Topology == component.Bare {
		return Needs{}
	}
	if planned, err := Find(job.Bug).NewTopology(b.Env(job)); err == nil {
		for _, object := range planned.Plan().Hub {
			switch kube.RefTo(object).Kind {
			case evidence.HostedClusters.Kind, evidence.ClusterDeployments.Kind:
				needs.Clusters++
			case "BareMetalHost":
				needs.Hosts = true
			}
		}
	}
	// A cluster that is reused, or that a CLI makes, is not among the objects.
	needs.Clusters = max(needs.Clusters, 1)
	return needs
}

// checkRoom refuses a batch that cannot keep to maxClusters.
func (b Batch) checkRoom() error {
	total, of := 0, map[string]int{}
	var errs []error
	for _, job := range b.Jobs {
		if _, counted := of[job.Bug]; !counted {
			if of[job.Bug] = b.Needs(job).Clusters; of[job.Bug] > b.Config.MaxClusters {
				errs = append(errs, fmt.Errorf("maxClusters: %s needs %d clusters at once, and the limit is %d",
					job.Bug, of[job.Bug], b.Config.MaxClusters))
			}
		}
		total += of[job.Bug]
	}
	if b.Config.Keep && total > b.Config.MaxClusters {
		errs = append(errs,
			fmt.Errorf("maxClusters: keep would leave %d clusters, and the limit is %d", total, b.Config.MaxClusters))
	}
	return errors.Join(errs...)
}

// Abandon says why the cases of a job that have no result of their own will get none.
func (b Batch) Abandon(job Job, cause string) error {
	return b.Update(func(run *report.Run) {
		for _, name := range job.Cases {
			unfinished := b.unfinished(job, name)
			stored := run.Find(unfinished)
			if stored != nil && stored.Verdict == verdict.Inconclusive && stored.Reason == unfinished.Reason {
				stored.Reason += ": " + report.Printable(cause)
			}
		}
	})
}
