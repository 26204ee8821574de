package workerloop

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/internal/shell"
)

var _ = diagnosis.Register(record, Kinds, diagnose)

func diagnose(ctx context.Context, e diagnosis.Evidence) (findings []diagnosis.Finding) {
	clusters, err := evidence.List[hyperv1.HostedCluster](e.Collect(ctx, evidence.In("", evidence.HostedClusters)...),
		evidence.HostedClusters)
	if err != nil {
		return []diagnosis.Finding{diagnosis.LackingSubjects(err, Kinds...)}
	}
	if len(clusters) == 0 {
		return []diagnosis.Finding{diagnosis.NoSubjects(evidence.HostedClusters, "The cluster hosts no clusters.")}
	}
	seen := Evidence{Hub: e.Collect(ctx, evidence.In("", Kinds...)...)}
	seen.Instances, seen.InstancesErr = instancesIn(ctx, e, seen.Hub, clusters)
	hosted := newHub(Evidence{Hub: e.Collect(ctx,
		evidence.In("", evidence.HostedClusters, evidence.NodePools, evidence.CAPIMachines)...)}).hosted()
	for _, d := range Triage(seen) {
		f := d.finding(seen)
		i := slices.IndexFunc(hosted, func(c cluster) bool {
			return c.Namespace == d.Namespace && c.Name == d.Name
		})
		if i >= 0 {
			f = hosted[i].supported(f)
		}
		findings = append(findings, f)
	}
	return findings
}

// supported lets an absent stand only on all of a running cluster's pools and Machines.
func (c cluster) supported(f diagnosis.Finding) diagnosis.Finding {
	available := c.condition(hyperv1.HostedClusterAvailable).Status == metav1.ConditionTrue
	if f.Status != diagnosis.Absent || !available || c.DeletionTimestamp != nil {
		return f.RestingOn()
	}
	machines := map[string]int32{}
	for _, w := range c.hub.workers(c.controlPlane).items {
		machines[w.Annotations[apis.NodePoolAnnotation]]++
	}
	var lacked []string
	needed := evidence.In(c.Namespace, evidence.NodePools)
	for _, pool := range c.hub.pools(c.Namespace).items {
		key := pool.Namespace + "/" + pool.Name
		wanted := ptr.Deref(pool.Spec.Replicas, pool.Status.Replicas)
		if pool.Spec.ClusterName == c.Name && pool.DeletionTimestamp == nil && wanted > 0 {
			needed = append(needed, evidence.In(c.controlPlane, evidence.CAPIMachines)...)
			if machines[key] < wanted {
				lacked = append(lacked, "some Machines of NodePool "+key)
			}
		}
		delete(machines, key)
	}
	delete(machines, "")
	for _, key := range slices.Sorted(maps.Keys(machines)) {
		lacked = append(lacked, "NodePool "+key)
	}
	if lacked != nil {
		f.Status, f.Reason = diagnosis.Unknown, "The evidence lacks "+strings.Join(lacked, "; ")+"."
		f.Collect = []string{diagnosis.Command(evidence.CAPIMachines), diagnosis.Command(evidence.NodePools)}
	}
	return f.RestingOn(needed...)
}

func instancesIn(
	ctx context.Context, e diagnosis.Evidence, hub *evidence.Snapshot, clusters []hyperv1.HostedCluster,
) (all []aws.Instance, err error) {
	var regions []string
	for _, c := range clusters {
		if platform := c.Spec.Platform.AWS; platform != nil {
			regions = appendNew(regions, platform.Region)
		}
	}
	for _, own := range list[configv1.Infrastructure](hub, evidence.Infrastructures).items {
		if platform := own.Status.PlatformStatus; platform != nil && platform.AWS != nil {
			regions = appendNew(regions, platform.AWS.Region)
		}
	}
	if regions == nil {
		return nil, nil
	}
	infraIDs, ids := InstancesOfInterest(hub)
	for _, region := range regions {
		found, failure := e.Instances(ctx, region, infraIDs, ids)
		all, err = append(all, found...), errors.Join(err, failure)
	}
	return all, err
}

func (d Diagnosis) finding(seen Evidence) diagnosis.Finding {
	f := diagnosis.Finding{Subject: "HostedCluster " + d.Namespace + "/" + d.Name}
	switch {
	case d.Row == Benign:
		f.Status, f.Reason = diagnosis.Absent,
			"No worker or control plane is stuck: "+strings.Join(d.Evidence, "; ")+"."
		return f
	// The report's own symptom counts even while its cause is unknown.
	case d.Row != Unknown || d.neverJoined:
		f.Status, f.Reason = diagnosis.Present, "Workers cannot join. Where the fault is: "+d.Where+"."
	default:
		f.Status, f.Reason = diagnosis.Unknown,
			"The evidence lacks "+cmp.Or(strings.Join(d.Lacked, "; "), "what would tell the causes apart")+"."
	}
	f.Objects, f.Tables, f.Remedy = d.Symptoms, d.Tables(), d.Remedy
	if d.Lacked != nil || f.Status == diagnosis.Unknown {
		f.Collect = append(diagnosis.CommandsFor(seen.Hub.Err()),
			"oc adm inspect ns/default ns/openshift-machine-api ns/"+
				shell.Word(d.Namespace+"-"+strings.ReplaceAll(d.Name, ".", "-")))
		if slices.ContainsFunc(d.Lacked, func(s string) bool { return strings.HasPrefix(s, stateReason) }) {
			f.Collect = append(f.Collect, "aws ec2 describe-instances --output json > instances.json")
		}
	}
	return f
}
