package facts

import "github.com/ocp-repro/ocp-repro/framework/kube"

// Shape is a machine's size as its vendor gives it.
type Shape struct{ CPUs, GiB int64 }

// Shapes has the instance types that the lab's clouds sell.
var Shapes = map[string]Shape{
	"m5.large": {2, 8}, "m5.xlarge": {4, 16}, "m6a.large": {2, 8}, "m6a.xlarge": {4, 16}, "m6a.2xlarge": {8, 32},
	"Standard_D2s_v3": {2, 8}, "Standard_D4s_v3": {4, 16}, "Standard_D8s_v3": {8, 32},
	"n2-standard-2": {2, 8}, "n2-standard-4": {4, 16}, "n2-standard-8": {8, 32},
}

// visibleKiB is the memory that the kernel reports on an 8 GiB machine, from a public dump of an OKD 4.18 node.
const visibleKiB = 7949420

// EvictionMargin is the memory that the kubelet keeps free.
var EvictionMargin = kube.Resources{Memory: 100 * mebibyte}

// Capacity is what a node of this shape reports, which is less than its nominal memory.
func (s Shape) Capacity() kube.Resources {
	return kube.Resources{MilliCPU: 1000 * s.CPUs, Memory: visibleKiB * s.GiB / 8 * 1024}
}
