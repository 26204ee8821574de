package router

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

func TestAWorkaroundThatHasNotReachedTheRoutersIsNotJudged(t *testing.T) {
	g, routers := NewWithT(t), appsv1.Deployment{}
	g.Expect(checkKeptApart(routers)).NotTo(Succeed())
	routers.Spec.Template.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{}}
	g.Expect(checkKeptApart(routers)).NotTo(Succeed())
	routers.Spec.Template.Spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{}
	g.Expect(checkKeptApart(routers)).To(Succeed())
}
