package hive

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	hivev1 "github.com/openshift/hive/apis/hive/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// faults are the conditions that explain a stalled install when they are True.
var faults = []hivev1.ClusterDeploymentConditionType{
	hivev1.ProvisionStoppedCondition, hivev1.ProvisionFailedCondition,
	hivev1.AuthenticationFailureClusterDeploymentCondition, hivev1.DNSNotReadyCondition,
	hivev1.InstallImagesNotResolvedCondition, hivev1.InstallerImageResolutionFailedCondition,
	hivev1.InstallLaunchErrorCondition,
}

// blockedPatience is five of Hive's tries at a payload, which have two minutes each.
const blockedPatience = 10 * time.Minute

// installProgress follows an install from one look to the next.
type installProgress struct {
	// blockedSince is by this machine's clock, and zero while nothing keeps the install from starting.
	blockedSince time.Time
}

// see says why the spoke is not installed, and stops the wait if it never will be. Hive retries for ever what keeps an
// install from starting, and nobody will change the run's payload, install-config or credentials.
func (p *installProgress) see(cd *hivev1.ClusterDeployment) error {
	var reasons []string
	var final, blocked bool
	for _, c := range cd.Status.Conditions {
		fault := c.Status == corev1.ConditionTrue && slices.Contains(faults, c.Type)
		unmet := c.Status == corev1.ConditionFalse &&
			(c.Type == hivev1.RequirementsMetCondition || c.Type == hivev1.ProvisionedCondition)
		if !fault && !unmet {
			continue
		}
		reasons = append(reasons, kube.DescribeCondition(c.Type, c.Status, c.Reason, c.Message))
		final = final || c.Type == hivev1.ProvisionStoppedCondition ||
			c.Type == hivev1.AuthenticationFailureClusterDeploymentCondition
		blocked = blocked || c.Type == hivev1.InstallImagesNotResolvedCondition ||
			c.Type == hivev1.RequirementsMetCondition
	}
	if !blocked {
		p.blockedSince = time.Time{}
	} else if p.blockedSince.IsZero() {
		p.blockedSince = time.Now()
	}
	if reasons == nil {
		return errors.New("Hive has reported nothing yet") //nolint:staticcheck // a name
	}
	err := errors.New(strings.Join(reasons, "; "))
	switch {
	case final:
		return wait.Stop(err)
	case blocked && time.Since(p.blockedSince) >= blockedPatience:
		return wait.Stop(fmt.Errorf("the install could not start for %s: %w", blockedPatience, err))
	}
	return err
}
