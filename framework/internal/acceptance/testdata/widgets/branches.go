package main

import (
	"github.com/ocp-repro/ocp-repro/framework/component"

	_ "example.com/widgets/reproducers/widget-operator/old-colour"
)

// The tests' history has a branch for every stream.
func init() {
	var branches []component.Branch
	for _, stream := range []string{"4.18", "4.19", "4.20", "4.21", "4.22"} {
		branches = append(branches,
			component.Branch{Name: "release-" + stream, Streams: []string{stream}, Version: stream})
	}
	component.Find("widget-operator").Branches = append(branches, component.Branch{Name: "main", Version: "5.1"})
}
