package workerloop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Row is a row of the decision table.
type Row string

// The rows. MC is the management cluster.
const (
	MCNodeFault       Row = "MC node fault"
	MCNotNodes        Row = "MC, not nodes"
	OneControlPlane   Row = "One control plane"
	DataPlaneHosts    Row = "Data plane: hosts"
	DataPlaneLaunch   Row = "Data plane: launch"
	DataPlaneIgnition Row = "Data plane: ignition"
	DataPlaneJoin     Row = "Data plane: join"
	Both              Row = "Both"
	Benign            Row = "Benign"
	Unknown           Row = "Unknown"
)

var advice = map[Row]struct{ where, remedy string }{
	MCNodeFault: {
		"the management cluster: it has lost nodes that control planes need",
		"Repair. Stop placing clusters on it, fix what ends its instances, and restore its MachineSets. " +
			"Replace it only if that fails, or if its own control plane is ill.",
	},
	MCNotNodes: {
		"the management cluster, though its nodes are steady",
		"Repair. Add capacity, or fix the storage, the images or the HyperShift operator.",
	},
	OneControlPlane: {
		"this cluster's control plane: neither the management cluster nor the data plane",
		"Repair this one control plane, starting with the component named. The management cluster needs no replacing.",
	},
	DataPlaneHosts: {
		"the data plane: the agent namespace has no free host that the pool may take",
		"Boot a host into discovery and approve it, or correct the pool's agentLabelSelector. " +
			"The management cluster needs no replacing.",
	},
	DataPlaneLaunch: {
		"the data plane: instances do not launch or do not stay",
		"Repair what the Machine or EC2 names, such as a quota, a KMS key, IAM or a subnet. " +
			"The management cluster needs no replacing.",
	},
	DataPlaneIgnition: {
		"the data plane: instances run and never reach the ignition server",
		"Repair the workers' network: routes, NAT, DNS and security groups. Read an instance's console log. " +
			"The management cluster needs no replacing.",
	},
	DataPlaneJoin: {
		"the data plane: instances get their configuration and never join",
		"Repair the workers' image pulls and their path to the API server, and look at their CSRs. " +
			"The management cluster needs no replacing.",
	},
	Both: {
		"both the management cluster and the data plane",
		"Repair the management cluster first, then look again. Suspect an availability zone or an AWS " +
			"event that they share.",
	},
	Benign:  {"nowhere", "None."},
	Unknown: {"unknown", "Collect what is lacking before you repair or replace anything."},
}

func (r Row) inManagementCluster() bool { return r == MCNodeFault || r == MCNotNodes }

func (r Row) inDataPlane() bool {
	return r == DataPlaneHosts || r == DataPlaneLaunch || r == DataPlaneIgnition || r == DataPlaneJoin
}

// Diagnosis is the triage of one hosted cluster.
type Diagnosis struct {
	// Namespace and Name are empty when not even the HostedClusters are known.
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	Row       Row    `json:"row"`
	// Probable marks a row that fits best, though the evidence that would decide it is lacking.
	Probable bool `json:"probable,omitempty"`
	// Symptoms is what is wrong with the cluster. It can be known when the row is not.
	Symptoms []string `json:"symptoms,omitempty"`

	// Where, Loops and Remedy answer the report's three requests.
	Where  string   `json:"where"`
	Loops  []string `json:"loops"`
	Remedy string   `json:"remedy"`

	Evidence   []string    `json:"evidence,omitempty"`
	Lacked     []string    `json:"lacked,omitempty"`
	CrashLoops []CrashLoop `json:"crashLoops,omitempty"`

	// neverJoined says that a worker has had no Node for too long, whatever the cause.
	neverJoined bool
}

// CrashLoop is a pod that keeps failing.
type CrashLoop struct {
	Pod   string `json:"pod"`
	State string `json:"state"`
	// Explained says that the cluster's API server is down, and that the pod is neither it nor etcd.
	Explained bool `json:"explained"`
}

func (d *Diagnosis) saw(format string, args ...any) {
	d.Evidence = appendNew(d.Evidence, fmt.Sprintf(format, args...))
}

func (d *Diagnosis) lacks(format string, args ...any) {
	d.Lacked = appendNew(d.Lacked, fmt.Sprintf(format, args...))
}

func appendNew(lines []string, more ...string) []string {
	for _, line := range more {
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// Tables gives the diagnosis as people read it.
func (d Diagnosis) Tables() []verdict.Table {
	triage := verdict.Table{Title: strings.TrimSpace("Triage " + d.Name), Columns: []string{"question", "answer"}}
	add := func(question string, answers ...string) {
		for _, answer := range answers {
			triage.Rows, question = append(triage.Rows, []string{question, answer}), ""
		}
	}
	if d.Probable {
		add("row", string(d.Row)+" (probably)")
	} else {
		add("row", string(d.Row))
	}
	add("symptoms", d.Symptoms...)
	add("where is the fault", d.Where)
	add("why do instances loop", d.Loops...)
	add("repair or replace", d.Remedy)
	add("evidence", d.Evidence...)
	add("lacked", d.Lacked...)
	if len(d.CrashLoops) == 0 {
		return []verdict.Table{triage}
	}
	crashes := verdict.Table{
		Title:   "Crash-looping pods",
		Columns: []string{"pod", "state", "explained by the API server's outage"},
	}
	for _, crash := range d.CrashLoops {
		crashes.Rows = append(crashes.Rows,
			[]string{crash.Pod, crash.State, map[bool]string{true: "yes", false: "no"}[crash.Explained]})
	}
	return []verdict.Table{triage, crashes}
}
