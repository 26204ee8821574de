package acceptance_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

// expireAbandoned takes a run that kept its cluster, on a hub that no other test uses.
func expireAbandoned(t *testing.T, lab *hub, kept *process, began time.Time) {
	g, ctx := NewWithT(t), t.Context()
	job := kept.namespace(t)
	mirror := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: job + "-ledger"}}
	must(t, lab.Refresh(ctx, mirror))
	expires, err := time.Parse(time.RFC3339, mirror.Annotations[kube.ExpiryAnnotation])
	must(t, err)
	g.Expect(expires).To(BeTemporally("~", began.Add(8*time.Hour), patience))
	lab.requireExpiry(t, job, expires)

	patch := func(object client.Object, kind types.PatchType, format string, args ...any) {
		must(t, lab.Unrecorded.Patch(ctx, object, client.RawPatch(kind, fmt.Appendf(nil, format, args...))))
	}
	intact := lab.inAWS(t, job)
	lab.cleanUp(t, "--expired").exits(t, report.ExitOK, "No run on the hub has expired")
	patch(mirror, types.MergePatchType, `{"metadata": {"annotations": {%q: %q}}}`, kube.ExpiryAnnotation, ago(0))
	lab.cleanUp(t, "--expired", "--dry-run").exits(t, report.ExitOK, "would undo: Namespace "+job)
	g.Expect(lab.inAWS(t, job)).To(ConsistOf(intact))

	// As a control plane that cannot finish holds it.
	cluster := &hyperv1.HostedCluster{ObjectMeta: metav1.ObjectMeta{Namespace: job, Name: job + "-aws"}}
	patch(cluster, types.JSONPatchType,
		`[{"op": "add", "path": "/metadata/finalizers/0", "value": "example.com/hold"}]`)
	end := lab.runPastItsExpiry(t, "overdue")
	lab.cleanUp(t, "--expired", "--aws-cluster-grace", "2s", "--aws-settle", "1s").
		exits(t, report.ExitInconclusive, "example.com/hold", "left alone: run overdue is still going")
	g.Expect(lab.inAWS(t, job)).To(And(
		ContainElement(HavePrefix("AWS "+string(aws.OIDCProvider))),
		Not(ContainElement(MatchRegexp(`^AWS (%s|%s|%s) `, aws.VPC, aws.NATGateway, aws.ElasticIP)))))
	g.Expect(lab.holdings(t, "overdue")).To(HaveLen(1))

	end()
	patch(cluster, types.JSONPatchType, `[{"op": "remove", "path": "/metadata/finalizers/0"}]`)
	lab.cleanUp(t, "--expired").exits(t, report.ExitOK, "Run "+kept.stored(t).RunID+" has expired")
	g.Expect(slices.Concat(lab.holdings(t, job), lab.holdings(t, "overdue"))).To(BeEmpty())
}

// requireExpiry looks at all of a job's resources that the lab's account has tags for.
func (h *hub) requireExpiry(t *testing.T, job string, expires time.Time) {
	t.Helper()
	resources, err := awsapi.Remote(h.settings.AWS.Endpoint).Resources(t.Context())
	must(t, err)
	var kinds []aws.Kind
	for _, r := range resources {
		if r.Tags[aws.OwnerTag(job)] == aws.Owned {
			kinds = append(kinds, r.Kind)
			NewWithT(t).Expect(r.Tags).To(HaveKeyWithValue("expirationDate",
				strings.TrimSuffix(expires.Format(time.RFC3339), ":00Z")+"+00:00"), "%s %s", r.Kind, r.ID)
		}
	}
	NewWithT(t).Expect(kinds).To(ContainElements(aws.VPC, aws.NATGateway, aws.ElasticIP, aws.EC2Instance, aws.Bucket))
}

// runPastItsExpiry keeps a run's heartbeat going until it is ended.
func (h *hub) runPastItsExpiry(t *testing.T, id string) (end func()) {
	run, err := kube.Connect(h.settings.Kubeconfig, ledger.Ledger{Dir: t.TempDir(), Run: id, Scope: id})
	must(t, err)
	must(t, run.OpenMirror(t.Context(), collectedAt))
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() {
		for beats := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-beats {
			_ = run.Beat(t.Context(), id)
		}
		ended <- run.MarkEnded(t.Context(), id)
	}()
	return func() {
		cancel()
		must(t, <-ended)
	}
}
