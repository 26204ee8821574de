package acceptance_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

const (
	podsPerNode      = 20
	podsPerNamespace = 100
)

// BenchmarkDiagnose runs the program on unpacked must-gathers. The larger has 500 Nodes and 10,000 Pods.
func BenchmarkDiagnose(b *testing.B) {
	for _, megabytes := range []int{100, 1000} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			dir, nodes := b.TempDir(), megabytes/2
			objectBytes := writeLargeMustGather(b, dir, nodes, megabytes*1e6)
			var run *process
			for b.Loop() {
				run = repro(b, "diagnose", dir).
					exits(b, report.ExitUnexpected, fmt.Sprintf("hold %d of its nodes", nodes))
			}
			peak := float64(run.cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
			if runtime.GOOS == "darwin" {
				peak /= 1024
			}
			b.ReportMetric(peak, "peak-MiB")
			b.ReportMetric((run.cmd.ProcessState.UserTime() + run.cmd.ProcessState.SystemTime()).Seconds(), "cpu-s")
			b.ReportMetric(float64(objectBytes)/1e6, "yaml-MB")
		})
	}
}

// writeLargeMustGather has each pod twice, as oc adm inspect writes them, and an event for each. Logs make up the size.
func writeLargeMustGather(b *testing.B, dir string, nodes, size int) (objectBytes int) {
	w := newWorld("big").autoscaler("scaleDown: {enabled: true}")
	w.add(evidence.MachineSets, apis.MachineAPINamespace+"/workers", day,
		`metadata: {annotations: {%s: "1", %s: "900"}}, spec: {replicas: %d}`, apis.MinSizeAnnotation,
		apis.MaxSizeAnnotation, nodes)
	for i := range nodes {
		w.add(evidence.Machines, fmt.Sprint(apis.MachineAPINamespace, "/machine-", i), day,
			"metadata: {ownerReferences: [{kind: MachineSet, name: workers, controller: true}]}, status: "+
				"{nodeRef: {name: node-%d}}", i)
	}
	w.mustGather(b, dir)
	node, pod, event := sampleObjects(b)
	for i := range nodes {
		save(b, fmt.Sprintf("%s/cluster-scoped-resources/core/nodes/node-%d.yaml", dir, i),
			[]byte("---\n"+strings.ReplaceAll(node, "NAME", fmt.Sprint("node-", i))))
	}
	asItem := func(text string) string {
		return "- " + strings.TrimSuffix(strings.ReplaceAll(text, "\n", "\n  "), "  ")
	}
	var podDirs []string
	for first := 0; first < nodes*podsPerNode; first += podsPerNamespace {
		namespace := fmt.Sprint("space-", first)
		var pods, events strings.Builder
		for i := first; i < first+podsPerNamespace; i++ {
			owner, name := map[bool]string{true: "DaemonSet", false: "ReplicaSet"}[i%podsPerNode < 16],
				fmt.Sprint("pod-", i)
			fill := strings.NewReplacer("SPACE", namespace, "NAME", name, "NODE", fmt.Sprint("node-", i/podsPerNode),
				"OWNER", owner)
			podDirs = append(podDirs, filepath.Join(dir, "namespaces", namespace, "pods", name))
			save(b, filepath.Join(podDirs[i], name+".yaml"), []byte("---\n"+fill.Replace(pod)))
			pods.WriteString(asItem(fill.Replace(pod)))
			events.WriteString(asItem(fill.Replace(event)))
		}
		const list = "---\napiVersion: v1\nitems:\n%skind: %sList\n"
		save(b, filepath.Join(dir, "namespaces", namespace, "core/pods.yaml"),
			fmt.Appendf(nil, list, pods.String(), "Pod"))
		save(b, filepath.Join(dir, "namespaces", namespace, "core/events.yaml"),
			fmt.Appendf(nil, list, events.String(), "Event"))
	}
	must(b, filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			objectBytes += int(info.Size())
		}
		return err
	}))
	line := []byte("2024-03-01T11:59:59.000000000Z I0301 11:59:59.000000 1 controller.go:100] all is well\n")
	log := bytes.Repeat(line, (size-objectBytes)/len(podDirs)/len(line)+1)
	for _, podDir := range podDirs {
		save(b, filepath.Join(podDir, "main/main/logs/current.log"), log)
		save(b, filepath.Join(podDir, "main/main/logs/previous.log"), nil)
	}
	return objectBytes
}

// sampleObjects are as large as an OpenShift cluster's: some 9 kB for a Node and 8 kB for a Pod.
func sampleObjects(b *testing.B) (node, pod, event string) {
	many := func(n int, format string) (items string) {
		for i := range n {
			items += strings.ReplaceAll(format, "#", fmt.Sprint(i)) + ", "
		}
		return items
	}
	image, w := "registry.example.com/release/components@sha256:"+strings.Repeat("0f", 32), newWorld("big")
	conditions := many(5,
		`{type: Condition#, status: "True", lastProbeTime: null, lastTransitionTime: "`+ago(time.Hour)+`"}`)
	text := func(object *unstructured.Unstructured) string {
		data, err := yaml.Marshal(object)
		must(b, err)
		return string(data)
	}
	node = text(w.add(evidence.Nodes, "NAME", day,
		`metadata: {labels: {%s}, annotations: {%[1]s}}, status: {allocatable: {cpu: "4", memory: 6Gi},
		conditions: [%s{type: Ready, status: "True"}], images: [%s]}`, many(14, "node.example.com/key-#: some-value-#"),
		conditions, many(45, "{names: ['"+image+"'], sizeBytes: 40000000#}")))
	container := fmt.Sprintf(
		`{name: c#, image: '%s', imagePullPolicy: IfNotPresent, args: [%s], env: [%s], volumeMounts: [%s],
		ports: [{containerPort: 8443, name: https, protocol: TCP}],
		resources: {requests: {cpu: 10m, memory: 100Mi}}, terminationMessagePath: /dev/termination-log,
		terminationMessagePolicy: FallbackToLogsOnError,
		readinessProbe: {httpGet: {path: /healthz, port: 8443, scheme: HTTPS}, periodSeconds: 10, timeoutSeconds: 1}}`,
		image, many(6, "--some-option-#=/etc/some/path"),
		many(10, "{name: SOME_VARIABLE_#, value: some-ordinary-value}"),
		many(4, "{name: volume-#, mountPath: /var/run/volume-#, readOnly: true}"))
	status := fmt.Sprintf(
		`{name: c#, image: '%s', imageID: '%[1]s', containerID: 'cri-o://%s', lastState: {}, ready: true,
		restartCount: 0, started: true, state: {running: {startedAt: %q}}}`, image, strings.Repeat("a1", 32),
		ago(time.Hour))
	pod = text(w.add(evidence.Pods, "SPACE/NAME", day, `metadata: {labels: {%s}, annotations: {%[1]s},
		ownerReferences: [{apiVersion: apps/v1, kind: OWNER, name: owner, controller: true, uid: SPACE-OWNER}]},
		spec: {nodeName: NODE, dnsPolicy: ClusterFirst, priority: 2000000000, restartPolicy: Always,
		schedulerName: default-scheduler, serviceAccountName: default,
		containers: [%s], tolerations: [%s], volumes: [%s]},
		status: {phase: Running, hostIP: 10.0.0.1, podIP: 10.128.0.1, qosClass: Burstable,
		conditions: [%s], containerStatuses: [%s]}`, many(4, "example.com/key-#: some-value-#"), many(2, container),
		many(3, "{key: node.example.com/taint-#, effect: NoExecute, operator: Exists, tolerationSeconds: 300}"),
		many(6, "{name: volume-#, configMap: {name: some-config-#, defaultMode: 420, "+
			"items: [{key: ca.crt, path: ca.crt}]}}"), conditions, many(2, status)))
	event = text(w.add(evidence.Events, "SPACE/NAME.1", time.Hour,
		`reason: Pulled, type: Normal, count: 1, message: 'Container image %s already present on machine',
		firstTimestamp: %q, lastTimestamp: %[2]q,
		source: {component: kubelet, host: NODE},
		involvedObject: {apiVersion: v1, kind: Pod, namespace: SPACE, name: NAME, uid: big-Pod-SPACE/NAME}`, image,
		ago(time.Hour)))
	return node, pod, event
}
