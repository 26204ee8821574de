// Package config declares every setting once. The declaration gives the flags, the REPRO_* variables,
// the keys of the YAML file and the reference page.
package config

import "time"

// The targets.
const (
	TargetLab  = "lab"
	TargetLive = "live"
)

// Config is the declaration. Its tags are:
//
//	key      the YAML key; the flag and the variable are derived from it
//	help     one line for people
//	arg      what the value is called in help; FILE and DIR are paths, which must exist
//	default  the value when none is given, and lab, the one that replaces it in the lab
//	oneof    the values allowed
//	topology the topology whose verdicts the setting can change
type Config struct {
	Run
	Hub
	Hive       Hive       `key:"hive"`
	HyperShift HyperShift `key:"hypershift"`
	Agent      Agent      `key:"agent"`
	AWS        AWS        `key:"aws"`
	Timeouts   Timeouts   `key:"timeouts"`
	Timers     Timers     `key:"timers"`
	Lab        Lab        `key:"lab"`
	// Builds is no setting: it is what Component and ReleaseImage came to, once fetched.
	Builds map[string]Build `key:"-"`
	// Pool is no setting either: it is the socket of the one that bare hubs come from.
	Pool string `key:"-"`
}

// Run says what to run.
type Run struct {
	Focus          string            `key:"focus" arg:"REGEXP" help:"run the cases whose name, 'BUG CASE', matches, or whose tracker key does as a whole"`
	LabelFilter    string            `key:"labelFilter" arg:"QUERY" help:"run the cases whose component, topology and trackers match this Ginkgo label filter"`
	Release        []string          `key:"release" arg:"V[,V…]" help:"versions or pull specs to run on (default: the one each bug was reported against)"`
	ReleaseImage   string            `key:"releaseImage" arg:"IMAGE" help:"the payload to run on; the lab takes its version and its real components from it"`
	Component      map[string]string `key:"component" arg:"NAME=PATH" help:"a real build, or its image, for the lab to run: repro list --components names them"`
	Source         map[string]string `key:"source" arg:"NAME=DIR" help:"the checkout that a build came from, for its CRDs, RBAC and webhooks (default: PATH.src, or the checkout that PATH lies in)"`
	Build          Commands          `key:"build" arg:"CMD" help:"for --repo, a shell command that builds the checkout and writes $OUT; in the file, one for each component"`
	FetchSources   bool              `key:"fetchSources" help:"take the source of a build in an image from its repository, with git, at the commit that the image names"`
	NoIsolation    bool              `key:"noIsolation" help:"run real components without a network namespace: they then open ports on all interfaces and may dial out"`
	MCE            string            `key:"mce" arg:"V" help:"the hub's MCE version: what the lab plays, or what a live hub must have"`
	Target         string            `key:"target" default:"lab" oneof:"lab|live" help:"a hub on this machine, or a real one"`
	Expect         string            `key:"expect" oneof:"known|fixed" help:"fail only on a surprise, or while the bug is there (default: known; fixed under ginkgo)"`
	Artifacts      string            `key:"artifacts" arg:"OUTDIR" help:"where results and evidence go (default: _artifacts/RUN-ID)"`
	RunID          string            `key:"runID" arg:"ID" help:"the label on everything that the run creates (default: generated)"`
	JobURL         string            `key:"jobURL" arg:"URL" help:"the CI job that results link to (default: the Prow job, in one)"`
	Repeat         int               `key:"repeat" default:"1" help:"run everything N times, each on a new cluster"`
	Procs          int               `key:"procs" default:"1" help:"run N clusters side by side; repro run with --component or --repo takes one more than there are cores, up to six"`
	MaxClusters    int               `key:"maxClusters" default:"4" help:"how many clusters a run may have on a live hub at once"`
	NoRehearsals   bool              `key:"noRehearsals" help:"leave out the bugs whose component at fault would be a stand-in"`
	RequireReal    bool              `key:"requireReal" help:"refuse to run if a component that the lab could run for real has no build, or lacks that build's CRDs"`
	TrueTime       bool              `key:"trueTime" help:"in the lab, compress no clock and watch for as long as on a live hub"`
	Quick          bool              `key:"quick" help:"for the edit loop: do not keep watching after an unexpected verdict; the result verifies nothing"`
	DebugSpec      bool              `key:"debugSpec" help:"run one bug in this very process, so that a debugger can stop in its spec; no time limit applies, and the result verifies nothing"`
	DebugComponent string            `key:"debugComponent" arg:"NAME" help:"print how to start this component, and wait for you to, as from an IDE; no time limit applies, and the result verifies nothing"`
	Keep           bool              `key:"keep" help:"stop at the symptom and leave the cluster up"`
	ExpireAfter    time.Duration     `key:"expireAfter" help:"when clusters that outlive their run may be removed (default: 8h, or all that the time-outs allow if that is longer)"`
	DryRun         bool              `key:"dryRun" help:"print what would be applied, with Secrets redacted"`
	CRDs           string            `key:"crds" arg:"DIR" help:"real CRDs for the lab to load, of any kind, in place of its schemaless ones"`
	KubeBinaries   string            `key:"kubeBinaries" arg:"DIR" help:"your own kube-apiserver, kube-scheduler and kube-controller-manager for the lab"`
}

// Hub says how to reach a hub and what every cluster needs. The lab fills it in itself.
type Hub struct {
	Kubeconfig    string            `key:"kubeconfig" arg:"FILE" help:"the live hub's kubeconfig; KUBECONFIG is never read"`
	PullSecret    string            `key:"pullSecret" arg:"FILE" help:"the pull secret for new clusters"`
	SSHPublicKey  string            `key:"sshPublicKey" arg:"FILE" help:"a public key to put on the nodes"`
	BaseDomain    string            `key:"baseDomain" arg:"DOMAIN" help:"the DNS zone under which clusters are made"`
	ReleaseImages map[string]string `key:"releaseImages" arg:"V=IMAGE" help:"the payload that a version means; a bare stream needs one on a live hub"`
}

// Hive describes the spoke.
type Hive struct {
	Platform           string        `key:"platform" topology:"hive" default:"aws" oneof:"aws|azure|gcp" help:"the cloud of a Hive spoke"`
	AWSCredentials     string        `key:"awsCredentials" arg:"FILE" help:"a shared-credentials file with a lasting key under [default]"`
	AzureCredentials   string        `key:"azureCredentials" arg:"FILE" help:"a service principal's osServicePrincipal.json"`
	GCPCredentials     string        `key:"gcpCredentials" arg:"FILE" help:"a service account's key, as JSON"`
	Region             string        `key:"region" help:"the spoke's region (default: us-east-2, centralus or us-central1)"`
	Zones              []string      `key:"zones" arg:"A,B,C" help:"three zones (default: the region's first three, or those of a reused spoke)"`
	WorkerType         string        `key:"workerType" topology:"hive" help:"the workers' instance type (default: one with 2 CPUs and 8 GiB)"`
	AzureResourceGroup string        `key:"azureResourceGroup" help:"the resource group that holds the base domain's zone"`
	Reuse              string        `key:"reuse" topology:"hive" arg:"NAMESPACE/NAME" help:"an installed ClusterDeployment to use; it is restored, never deleted"`
	DeleteAfter        time.Duration `key:"deleteAfter" help:"when Hive deletes a spoke that outlives its run (default: when it expires)"`
}

// HyperShift describes hosted clusters.
type HyperShift struct {
	Reuse string `key:"reuse" topology:"kubevirt" arg:"NAMESPACE/NAME" help:"a KubeVirt HostedCluster to use; it is restored, never deleted"`
}

// Agent describes the hosts of agent clusters.
type Agent struct {
	Inventory  string `key:"inventory" arg:"FILE" help:"the hosts to install agent clusters on"`
	HubAddress string `key:"hubAddress" arg:"IP" help:"an IP address at which those hosts reach the hub's node ports"`
	WipeHosts  bool   `key:"wipeHosts" help:"consent to erase the disks of every host in the inventory"`
}

// Timeouts bound the waits. Running out of one is inconclusive.
type Timeouts struct {
	Poll     time.Duration `key:"poll" default:"10s" lab:"200ms" help:"how often a wait looks"`
	Install  time.Duration `key:"install" default:"90m" lab:"3m" help:"for a cluster to install"`
	Nodes    time.Duration `key:"nodes" default:"45m" lab:"60s" help:"for nodes to join or leave"`
	Rollout  time.Duration `key:"rollout" default:"15m" lab:"60s" help:"for pods to start or go"`
	Teardown time.Duration `key:"teardown" default:"45m" lab:"90s" help:"for everything that a bug's cases made to be removed"`
	Case     time.Duration `key:"case" default:"3h" lab:"10m" help:"for one case, the install included"`
	Run      time.Duration `key:"run" help:"for the whole run, which then cleans up as if interrupted (default: no limit)"`
}

// Timers say how long a state must last before it counts.
type Timers struct {
	Settle       time.Duration `key:"settle" topology:"bare" default:"30s" lab:"1s" help:"how long the shared judges watch a component for the verdict that the record expects"`
	Probe        time.Duration `key:"probe" default:"10s" lab:"500ms" help:"how often a component is asked for a sign of life; 30 of these without one withdraw the verdict"`
	Autoscaler   time.Duration `key:"autoscaler" topology:"hive" default:"10s" lab:"1s" help:"the ClusterAutoscaler's unneededTime and delays"`
	PoolStuck    time.Duration `key:"poolStuck" topology:"hive" default:"15m" lab:"5s" help:"a pool that a running autoscaler leaves unchanged this long is stuck"`
	RoutersQuiet time.Duration `key:"routersQuiet" topology:"kubevirt" default:"5m" lab:"4s" help:"ready routers that nothing evicts for this long are stable"`
	NodeStartup  time.Duration `key:"nodeStartup" topology:"hypershift-aws" default:"8m" lab:"3s" help:"auto-repair replaces a worker that has no Node after this long"`
	AgentsIdle   time.Duration `key:"agentsIdle" topology:"agent" default:"10m" lab:"3s" help:"a short pool whose hosts do not change for this long stays short"`
}

// Lab holds the inputs of the local hub.
type Lab struct {
	InstanceQuota  int           `key:"instanceQuota" default:"100" help:"how many Machines the lab's cloud gives one spoke"`
	PoolMemory     int           `key:"poolMemory" arg:"MIB" default:"3072" help:"how much memory the pool's API servers may take before idle ones are ended"`
	ComponentStart time.Duration `key:"componentStart" default:"90s" help:"how long a real component has to become ready"`
}
