package schedule

import (
	"errors"
	"fmt"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/trial"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// Needs is what a job takes of a live hub while it runs. A job with a lab of its own takes nothing.
type Needs struct {
	Clusters int
	// Hosts is the inventory of bare-metal hosts, which serves one job at a time.
	Hosts bool
}

// Needs counts what the job's topology would make.
func (b Batch) Needs(job Job) (needs Needs) {
	if b.Config.Target != config.TargetLive {
		return Needs{}
	}
	if planned, err := catalogue.Find(job.Bug).NewTopology(b.Env(job)); err == nil {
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

// Timeout is the longest that the batch's jobs can take one after another.
func (b Batch) Timeout() (total time.Duration) {
	for _, job := range b.Jobs {
		total += time.Duration(
			len(job.Cases),
		)*(b.Config.Timeouts.Case+trial.EvidenceTimeout) + 2*b.Config.Timeouts.Teardown
	}
	return total
}
