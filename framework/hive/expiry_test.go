package hive

import (
	"testing"
	"testing/synctest"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/topology"
)

func TestAllThatASpokeAsksOfAWSCarriesItsExpiry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // Its clock starts at midnight on 1 January 2000.
		g, env := NewWithT(t), &topology.Env{Name: "job", Config: config.Defaults(config.TargetLive).Clusters()}
		expires := HaveKeyWithValue("expirationDate", "2000-01-01T08:01+00:00")
		spoke, err := New(env)
		g.Expect(err).To(Succeed())
		var install installConfig
		for _, object := range spoke.Plan().Hub {
			if secret, ok := object.(*corev1.Secret); ok {
				g.Expect(yaml.Unmarshal(secret.Data["install-config.yaml"], &install)).To(Succeed())
			}
		}
		g.Expect(install.Platform[aws]).To(And(HaveField("UserTags", expires), HaveField("PropagateUserTags", true)))
		g.Expect(spoke.deployment.Spec.Platform.AWS.UserTags).To(expires)
		g.Expect(spoke.deployment.Annotations).To(HaveKeyWithValue("hive.openshift.io/delete-after", "8h0m0s"))
		g.Expect(spoke.Pool.Spec.Platform.AWS.UserTags).To(expires)

		env.Config.Hive.Reuse = "their/spoke"
		g.Expect(New(env)).To(HaveField("Pool.Spec.Platform.AWS.UserTags", expires))
	})
}
