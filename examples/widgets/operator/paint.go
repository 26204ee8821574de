package main

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

// firstColours and changes are by Widget, and by Widget and generation. One worker reconciles, so they need no lock.
var (
	firstColours = map[types.UID]any{}
	changes      = map[string]time.Time{}
)

// paint is the colour that a late or a relapsing operator shows now.
func paint(widget *unstructured.Unstructured, wanted any) any {
	change := fmt.Sprint(widget.GetUID(), widget.GetGeneration())
	if changes[change].IsZero() {
		changes[change] = time.Now()
	}
	if _, seen := firstColours[widget.GetUID()]; !seen {
		firstColours[widget.GetUID()] = wanted
	}
	age := time.Since(changes[change])
	if fixed == "late" && age < 10*time.Second || fixed == "relapse" && age > 5*time.Second {
		return firstColours[widget.GetUID()]
	}
	return wanted
}
