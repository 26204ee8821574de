// Package workerloop triages hosted clusters whose workers never join, and guards that triage.
package workerloop

import (
	"cmp"
	"slices"
	"time"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// defaultPatience is well over the four minutes that a healthy Machine takes to get its Node,
// and under the twenty after which auto-repair replaces it.
const defaultPatience = 10 * time.Minute

// Evidence is one look at a management cluster. Any part may be missing.
type Evidence struct {
	Hub *evidence.Snapshot
	// Instances is what EC2 said. InstancesErr is why it could not be asked.
	Instances    []aws.Instance
	InstancesErr error
	// Patience is how long a control plane or a worker may take to start. Zero means ten minutes.
	Patience time.Duration
}

// Triage gives one diagnosis for each hosted cluster, and so none for a hub that is known to have none.
func Triage(e Evidence) []Diagnosis {
	e.Patience = cmp.Or(e.Patience, defaultPatience)
	h := newHub(e)
	if h.clusters.err != nil {
		d := Diagnosis{Row: Unknown, Lacked: []string{h.clusters.err.Error()}, Loops: []string{"Unknown."}}
		return []Diagnosis{d.advised()}
	}
	var diagnoses []Diagnosis
	for _, c := range h.hosted() {
		diagnoses = append(diagnoses, c.triage())
	}
	// Workers that fail under a healthy control plane are something that the management cluster's fault cannot explain.
	management := slices.IndexFunc(diagnoses, func(d Diagnosis) bool { return d.Row.inManagementCluster() })
	dataPlane := slices.IndexFunc(diagnoses, func(d Diagnosis) bool { return d.Row.inDataPlane() })
	alone := slices.Clone(diagnoses)
	for i, d := range alone {
		if management >= 0 && dataPlane >= 0 && (d.Row.inManagementCluster() || d.Row.inDataPlane()) {
			for _, other := range []Diagnosis{alone[management], alone[dataPlane]} {
				d.saw("by itself, %s/%s is the row %q", other.Namespace, other.Name, other.Row)
			}
			d.Row = Both
		}
		diagnoses[i] = d.advised()
	}
	return diagnoses
}

func (d Diagnosis) advised() Diagnosis {
	d.Where, d.Remedy = advice[d.Row].where, advice[d.Row].remedy
	if d.Probable {
		d.Where = "probably " + d.Where
	}
	return d
}

func (c cluster) triage() Diagnosis {
	d := Diagnosis{Namespace: c.Namespace, Name: c.Name}
	available := c.condition(hyperv1.HostedClusterAvailable)
	switch outage, down := c.outage(); {
	case c.DeletionTimestamp != nil:
		d.Row = Benign
		d.saw("the HostedCluster is being deleted")
	case down:
		d.Symptoms = append(d.Symptoms, outage.symptom)
		d.Row = c.triageOutage(&d, outage)
	case available.Status != metav1.ConditionTrue && (c.completedOnce() || c.hub.outlasts(c.CreationTimestamp)):
		d.Row = Unknown
		if d.lacks("the HostedCluster's Available condition, as True or False"); c.hub.operatorDown(&d) {
			d.Row = MCNotNodes
		}
	case available.Status != metav1.ConditionTrue:
		d.Row = Benign
		d.saw("the control plane is %s into its first start", c.hub.age(c.CreationTimestamp).Round(time.Second))
	default:
		d.Row = c.triageWorkers(&d)
	}
	if lost := c.hub.lostNodes(c.hub.now.Add(-time.Hour)); d.Row == Benign && len(lost) > 0 {
		d.saw("the management cluster lost %s in the last hour, with no harm to this cluster", count(len(lost), "node"))
	}
	d.Loops, d.CrashLoops = c.explainLoops(&d), c.crashLoops()
	return d
}

func (c cluster) triageOutage(d *Diagnosis, outage outage) Row {
	for _, pool := range c.pools() {
		nodes := poolCondition(pool, hyperv1.NodePoolAllNodesHealthyConditionType)
		if hasReason(nodes, nodeProvisioning) {
			d.neverJoined = true
			d.Symptoms = append(d.Symptoms, "NodePool "+pool.Name+" has "+describe(nodes))
			d.saw("workers cannot join while the API server is down, so their state says nothing about the data plane")
		}
	}
	since := outage.since
	if !outage.apiServer {
		// The API server runs, so any component may be what holds the control plane back.
		return c.withLaunchFailures(d, cmp.Or(c.blamePods(d, since), Unknown))
	}
	row := c.blamePods(d, since, "kube-apiserver", "etcd")
	if row == "" {
		row = c.blameWithoutPods(d, since)
	}
	return c.withLaunchFailures(d, row)
}

// withLaunchFailures adds the one kind of worker evidence that a dead API server cannot explain.
func (c cluster) withLaunchFailures(d *Diagnosis, row Row) Row {
	for _, instance := range c.endedInstances() {
		if reasons[instance.ReasonCode].launch && row.inManagementCluster() {
			d.saw("worker instance %s ended with %s, which no outage of an API server causes", instance.ID,
				instance.ReasonCode)
			return Both
		}
	}
	return row
}

// blameWithoutPods is for evidence that has no ailing pod of the API server or etcd.
func (c cluster) blameWithoutPods(d *Diagnosis, since time.Time) Row {
	if c.hub.operatorDown(d) {
		return MCNotNodes
	}
	if row := c.blamePods(d, since, "control-plane-operator"); row != "" {
		return row
	}
	if len(c.podsOf("kube-apiserver", "etcd")) > 0 {
		d.lacks("why the control plane is down while its API server's and etcd's pods look well: " +
			"read the control-plane-operator's log")
		return Unknown
	}
	d.lacks("the kube-apiserver and etcd pods in %s", c.controlPlane)
	down := slices.DeleteFunc(c.hub.hosted(), func(other cluster) bool { _, down := other.outage(); return !down })
	if len(down) > 1 && c.hub.nodesFailing(d, since) {
		d.saw("%d control planes are down at once", len(down))
		d.Probable = true
		return MCNodeFault
	}
	return Unknown
}

func describe(c metav1.Condition) string {
	return kube.DescribeCondition(c.Type, c.Status, c.Reason, oneLine(c.Message))
}
