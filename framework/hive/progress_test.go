package hive

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	hivev1 "github.com/openshift/hive/apis/hive/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/ocp-repro/ocp-repro/framework/wait"
)

func TestAnInstallThatCannotStartIsGivenUp(t *testing.T) {
	const limit = 90 * time.Minute
	always := func(time.Duration) bool { return true }
	for name, test := range map[string]struct {
		condition hivev1.ClusterDeploymentConditionType
		status    corev1.ConditionStatus
		holds     func(elapsed time.Duration) bool
		want      time.Duration
	}{
		"a payload that cannot be pulled": {
			hivev1.InstallImagesNotResolvedCondition, corev1.ConditionTrue, always, 10 * time.Minute,
		},
		"an install-config that Hive refuses": {
			hivev1.RequirementsMetCondition, corev1.ConditionFalse, always, 10 * time.Minute,
		},
		"a registry that comes and goes": {
			hivev1.InstallImagesNotResolvedCondition, corev1.ConditionTrue,
			func(elapsed time.Duration) bool { return elapsed%(10*time.Minute) < 8*time.Minute }, limit,
		},
		"rejected credentials": {
			hivev1.AuthenticationFailureClusterDeploymentCondition, corev1.ConditionTrue, always, 0,
		},
		"a slow install": {hivev1.ProvisionedCondition, corev1.ConditionFalse, always, limit},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var progress installProgress
				began, ctx := time.Now(), wait.WithPace(t.Context(), wait.Pace{Interval: 10 * time.Second})
				err := wait.For(ctx, "the spoke", limit, func(context.Context) error {
					var cd hivev1.ClusterDeployment
					if test.holds(time.Since(began)) {
						cd.Status.Conditions = []hivev1.ClusterDeploymentCondition{
							{Type: test.condition, Status: test.status},
						}
					}
					return progress.see(&cd)
				})
				NewWithT(t).Expect(time.Since(began)).To(BeNumerically("~", test.want, time.Minute))
				if test.want < limit {
					NewWithT(t).Expect(err).To(MatchError(ContainSubstring(string(test.condition))))
				}
			})
		})
	}
}
