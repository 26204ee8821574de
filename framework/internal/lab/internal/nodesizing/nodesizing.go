// Package nodesizing finds what a worker reserves for the system by running
// the machine-config-operator's own script.
package nodesizing

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/process"
)

const scriptTimeout = 20 * time.Second

// Node is what the script can learn about a worker.
type Node struct {
	// Memory is the capacity that the kernel reports, which is below the nominal size.
	Memory   resource.Quantity
	CPUs     int64
	Topology configv1.TopologyMode // of the control plane
}

// Reserved is the kubelet's systemReserved setting.
type Reserved struct {
	Memory resource.Quantity `json:"memory"`
	CPU    resource.Quantity `json:"cpu"`
}

// systemPath matches the start of the absolute paths under which a boot script keeps its files.
var systemPath = regexp.MustCompile(`(^|[^\w./})])/(etc|var|run)\b`)

// Reservation runs the sizing script of a templates folder, with that folder's defaults for workers.
func Reservation(ctx context.Context, templates string, node Node) (Reserved, error) {
	script, err := render(templates, "kubelet-auto-sizing.yaml", node)
	if err != nil {
		return Reserved{}, err
	}
	settings, err := render(templates, "kubelet-auto-node-sizing-enabled.yaml", node)
	if err != nil {
		return Reserved{}, err
	}
	root, err := os.MkdirTemp("", "node-sizing-")
	if err != nil {
		return Reserved{}, err
	}
	defer os.RemoveAll(root)
	if err := os.Mkdir(filepath.Join(root, "etc"), 0o700); err != nil {
		return Reserved{}, err
	}

	ctx, cancel := context.WithTimeout(ctx, scriptTimeout)
	defer cancel()
	// The variables that move the script's files differ between releases, so its paths are moved instead.
	script = machineOf(node) + systemPath.ReplaceAllString(script, "$1./$2")
	defaults := variables(settings)
	cmd := exec.CommandContext(ctx, "bash", "-c", script, "node-sizing", defaults["NODE_SIZING_ENABLED"],
		defaults["SYSTEM_RESERVED_MEMORY"], defaults["SYSTEM_RESERVED_CPU"], defaults["SYSTEM_RESERVED_ES"])
	cmd.Dir, cmd.WaitDelay = root, time.Second
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root, "LC_ALL=C"}
	for name, value := range defaults {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	output := &process.Tail{}
	cmd.Stdout, cmd.Stderr = output, output
	if err := cmd.Run(); err != nil {
		return Reserved{},
			fmt.Errorf("the node-sizing script, which needs bash, awk and jq, failed: %w\n%s", err, output)
	}
	reserved, err := result(root)
	if err != nil {
		return Reserved{}, fmt.Errorf("the node-sizing script gave no reservation: %w\n%s", err, output)
	}
	return reserved, nil
}

// machineOf defines shell functions that answer for the node instead of this machine.
func machineOf(node Node) string {
	return fmt.Sprintf(`free() { local unit=10; case $1 in -b) unit=0;; -m) unit=20;; -g) unit=30;; esac; echo total; `+
		`echo "Mem: $((%d >> unit))"; }; `+
		`getconf() { if [ "$1" = _NPROCESSORS_ONLN ]; then nproc; else command getconf "$@"; fi; }; `+
		`nproc() { echo %d; }; `, node.Memory.Value(), node.CPUs)
}

// result reads what the script wrote: an environment file, or in newer releases a kubelet drop-in.
func result(root string) (Reserved, error) {
	var config struct {
		SystemReserved Reserved `json:"systemReserved"`
	}
	data, err := os.ReadFile(filepath.Join(root, "etc/openshift/kubelet.conf.d/20-auto-sizing.conf"))
	if err != nil {
		if data, err = os.ReadFile(filepath.Join(root, "etc/node-sizing.env")); err != nil {
			return Reserved{}, err
		}
		sizes := variables(string(data))
		data = fmt.Appendf(nil, "systemReserved: {memory: %q, cpu: %q}", sizes["SYSTEM_RESERVED_MEMORY"],
			sizes["SYSTEM_RESERVED_CPU"])
	}
	if err := yaml.Unmarshal(data, &config); err != nil {
		return Reserved{}, fmt.Errorf("%s: %w", data, err)
	}
	if config.SystemReserved.Memory.IsZero() {
		return Reserved{}, fmt.Errorf("no memory in %q", data)
	}
	return config.SystemReserved, nil
}

// variables reads a systemd environment file.
func variables(text string) map[string]string {
	values := map[string]string{}
	for line := range strings.Lines(text) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), "="); ok && !strings.HasPrefix(name, "#") {
			values[name] = strings.Trim(value, `"'`)
		}
	}
	return values
}
