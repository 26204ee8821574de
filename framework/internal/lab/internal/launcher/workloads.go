package launcher

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

// markWorkloads writes the status that each workload of a namespace would get if its pods ran, until ctx ends.
func markWorkloads(ctx context.Context, p *plane.Plane, namespace string) error {
	deployment := func(ctx context.Context, d *appsv1.Deployment) error {
		return p.ChangeStatus(ctx, d, func() {
			all := *d.Spec.Replicas
			d.Status = appsv1.DeploymentStatus{
				ObservedGeneration: d.Generation,
				Replicas:           all, UpdatedReplicas: all, ReadyReplicas: all, AvailableReplicas: all,
				Conditions: []appsv1.DeploymentCondition{
					{Type: appsv1.DeploymentAvailable, Status: corev1.ConditionTrue},
				},
			}
		})
	}
	set := func(ctx context.Context, s *appsv1.StatefulSet) error {
		return p.ChangeStatus(ctx, s, func() {
			all := *s.Spec.Replicas
			s.Status = appsv1.StatefulSetStatus{
				ObservedGeneration: s.Generation,
				Replicas:           all, UpdatedReplicas: all, ReadyReplicas: all, AvailableReplicas: all,
			}
		})
	}
	job := func(ctx context.Context, j *batchv1.Job) error {
		return p.ChangeStatus(ctx, j, func() {
			at := &j.CreationTimestamp
			j.Status = batchv1.JobStatus{StartTime: at, CompletionTime: at, Succeeded: 1}
			for _, done := range []batchv1.JobConditionType{batchv1.JobSuccessCriteriaMet, batchv1.JobComplete} {
				j.Status.Conditions = append(j.Status.Conditions,
					batchv1.JobCondition{Type: done, Status: corev1.ConditionTrue})
			}
		})
	}
	pass := func(ctx context.Context) error {
		deployments, sets, jobs := &appsv1.DeploymentList{}, &appsv1.StatefulSetList{}, &batchv1.JobList{}
		in := client.InNamespace(namespace)
		err := errors.Join(p.List(ctx, deployments, in), p.List(ctx, sets, in), p.List(ctx, jobs, in))
		return errors.Join(err, plane.Each(ctx, deployments.Items, deployment), plane.Each(ctx, sets.Items, set),
			plane.Each(ctx, jobs.Items, job))
	}
	return p.Serve(ctx, "workloads", pass, evidence.Deployments,
		evidence.NewKind("apps", "v1", "StatefulSet", "statefulsets"), evidence.NewKind("batch", "v1", "Job", "jobs"))
}
