package workerloop

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

const waitingForAPIServer = "Waiting for Kube APIServer deployment to become available"

var (
	now       = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	anHourAgo = now.Add(-time.Hour).Format(time.RFC3339)
)

// scene is a made-up management cluster. An object replaces an earlier one of the same name.
type scene struct{ Evidence }

func newScene() *scene { return &scene{Evidence{Hub: evidence.NewSnapshot("hub", now)}} }

// healthyHub has one node, and a healthy cluster of each name.
func healthyHub(clusters ...string) *scene {
	s := newScene()
	s.Hub.Add(evidence.Events)
	s.put(evidence.Nodes, "/hub-0", `status: {allocatable: {cpu: 8, memory: 32Gi}, conditions: [%s]}`, holds("Ready"))
	s.put(evidence.Machines, "openshift-machine-api/hub-0",
		`metadata: {labels: {machine.openshift.io/cluster-api-cluster: hub}}, status: {nodeRef: {name: hub-0}}`)
	for _, name := range clusters {
		s.hosted(name, "Completed", holds("Available"), holds("KubeAPIServerAvailable"), holds("EtcdAvailable"))
		s.pool(name, holds("ReachedIgnitionEndpoint")).worker(name, time.Hour, holds("NodeHealthy"))
		for _, component := range []string{apiServer, machineApprover, "ignition-server"} {
			s.deployment(name, component, 1, 1).
				pod(name, component, "nodeName: hub-0", "conditions: ["+holds("Ready")+"]")
		}
	}
	return s
}

// put takes NAMESPACE/NAME, and the rest of the object as YAML.
func (s *scene) put(kind evidence.Kind, key, format string, args ...any) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal(fmt.Appendf(nil, "{"+format+"}", args...), &object.Object); err != nil {
		panic(err)
	}
	namespace, name, _ := strings.Cut(key, "/")
	object.SetNamespace(namespace)
	object.SetName(name)
	object.Object["metadata"].(map[string]any)["creationTimestamp"] = anHourAgo
	s.Hub.Add(kind, object)
	return object
}

func holds(condition string) string {
	return fmt.Sprintf(`{type: %s, status: "True", lastTransitionTime: %q}`, condition, anHourAgo)
}

func fails(condition, reason, message string) string {
	return fmt.Sprintf(`{type: %s, status: "False", reason: %q, message: %q, lastTransitionTime: %q}`, condition,
		reason, message, anHourAgo)
}

func (s *scene) hosted(name, progress string, conditions ...string) *scene {
	s.put(evidence.HostedClusters, "ocm/"+name,
		"spec: {infraID: %s}, status: {version: {history: [{state: %s}]}, conditions: [%s]}", name, progress,
		strings.Join(conditions, ","))
	return s
}

func (s *scene) pool(cluster string, conditions ...string) *scene {
	s.put(evidence.NodePools, "ocm/"+cluster, "spec: {clusterName: %s, replicas: 1}, status: {conditions: [%s]}",
		cluster, strings.Join(conditions, ","))
	return s
}

func (s *scene) worker(cluster string, age time.Duration, conditions ...string) *scene {
	machine := s.put(evidence.CAPIMachines, "ocm-"+cluster+"/worker",
		"metadata: {annotations: {hypershift.openshift.io/nodePool: ocm/%s}}, spec: {providerID: "+
			"'aws:///us-west-2a/i-%[1]s'}, status: {conditions: [%s]}", cluster, strings.Join(conditions, ","))
	machine.Object["metadata"].(map[string]any)["creationTimestamp"] = now.Add(-age).Format(time.RFC3339)
	return s
}

func (s *scene) stuckWorker(cluster string, age time.Duration) *scene {
	s.pool(cluster, holds("AllMachinesReady"), fails("AllNodesHealthy", nodeProvisioning, ""),
		holds("ReachedIgnitionEndpoint"))
	return s.worker(cluster, age, fails("NodeHealthy", nodeProvisioning, ""))
}

func (s *scene) deployment(cluster, component string, wanted, available int) *scene {
	s.put(evidence.Deployments, "ocm-"+cluster+"/"+component, "spec: {replicas: %d}, status: {availableReplicas: %d}",
		wanted, available)
	return s
}

func (s *scene) pod(cluster, component, spec, status string) *scene {
	s.put(evidence.Pods, "ocm-"+cluster+"/"+component+"-0", "metadata: {labels: {app: %s}}, spec: {%s}, status: {%s}",
		component, spec, status)
	return s
}

// waiting is the status of a pod whose container, or init container, waits for that reason.
func waiting(state string) string {
	if reason, isInit := strings.CutPrefix(state, "Init:"); isInit {
		return "initContainerStatuses: [{state: {waiting: {reason: " + reason + "}}}]"
	}
	return "containerStatuses: [{state: {waiting: {reason: " + state + "}}}]"
}

// apiServerDown has its pod on a node in some state or, with no node, Pending.
func (s *scene) apiServerDown(cluster, node, state string) *scene {
	s.hosted(cluster, "Completed", fails("Available", "WaitingForAvailable", waitingForAPIServer),
		fails("KubeAPIServerAvailable", "WaitingForAvailable", waitingForAPIServer))
	if s.deployment(cluster, apiServer, 1, 0); node == "" {
		return s.pod(cluster, apiServer, "", "phase: Pending")
	}
	return s.pod(cluster, apiServer, "nodeName: "+node, waiting(state))
}

func (s *scene) nodeEvents(node string, reasons ...string) *scene {
	for _, reason := range reasons {
		s.put(evidence.Events, "default/"+node+"."+reason,
			"reason: %s, involvedObject: {kind: Node, name: %s}, lastTimestamp: %q", reason, node, anHourAgo)
	}
	return s
}

func (s *scene) ended(infraID, code string) *scene {
	s.Instances = append(s.Instances, aws.Instance{
		ID:         "i-ended-" + infraID,
		State:      "terminated",
		ReasonCode: code,
		Tags:       map[string]string{aws.OwnerTag(infraID): aws.Owned},
	})
	return s
}

func (s *scene) forbidden(kind evidence.Kind) *scene {
	s.Hub.Fail(kind, errors.New("forbidden"))
	return s
}
