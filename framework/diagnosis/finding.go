package diagnosis

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Status is the answer for one subject.
type Status string

// The statuses, from the most to the least urgent.
const (
	Present Status = "present"
	// AtRisk is configured for the bug, with no symptom yet.
	AtRisk  Status = "at-risk"
	Unknown Status = "unknown"
	Absent  Status = "absent"
)

var urgency = []Status{Present, AtRisk, Unknown, Absent}

// Finding is what the evidence says of one bug in one place. Run fills in Bug and Cluster.
type Finding struct {
	Bug     string `json:"bug"`
	Status  Status `json:"status"`
	Cluster string `json:"cluster"`
	// Subject is the pool or hosted cluster, where a cluster can have several.
	Subject string `json:"subject,omitempty"`
	Reason  string `json:"reason"`
	// Objects are the ones that show it, a line each.
	Objects []string        `json:"objects,omitempty"`
	Tables  []verdict.Table `json:"tables,omitempty"`
	// Remedy defaults to the record's workaround.
	Remedy string `json:"remedy,omitempty"`
	// Fixes has one for each case of the record that the evidence shows. A judge gives only Case and Caveat, and may
	// leave it all to Run, which then takes the deciding case.
	Fixes []Fix `json:"fixes,omitempty"`
	// Collect has the commands that get what is missing.
	Collect []string `json:"collect,omitempty"`
	// NotCovered marks an unknown whose evidence was never about this bug, as a guest's is not about its hub.
	NotCovered bool `json:"notCovered,omitempty"`
	// Aliases are names of the cluster that the finding is about. They tell Run that a hub's guest was given too.
	Aliases []string `json:"-"`

	restsOn    []evidence.Query
	noSubjects bool
}

// Found makes a finding.
func Found(status Status, format string, args ...any) Finding {
	return Finding{Status: status, Reason: fmt.Sprintf(format, args...)}
}

// Lacking is the finding of a judge that could not read what it needs.
func Lacking(err error) Finding {
	f := Found(Unknown, "The evidence lacks %s.", strings.ReplaceAll(err.Error(), "\n", "; "))
	f.Collect = CommandsFor(err)
	return f
}

// LackingSubjects is Lacking for the kind that says whether there is anything to judge at all.
// Its command gets all the kinds that the judge reads, so that one more collection is enough.
func LackingSubjects(err error, kinds ...evidence.Kind) Finding {
	f := Lacking(err)
	f.NotCovered = errors.Is(err, evidence.ErrNotCollected)
	var names []string
	// The APIServices show when a cluster cannot have a kind at all.
	for _, kind := range slices.Concat(kinds, []evidence.Kind{evidence.APIServices}) {
		names = append(names, kind.String())
	}
	f.Collect = []string{
		fmt.Sprintf("for kind in %s; do oc get $kind -A -o yaml > $kind.yaml; done", strings.Join(names, " ")),
	}
	return f
}

// Command collects a kind. The file's name says what an empty list is a list of.
func Command(kind evidence.Kind) string {
	return fmt.Sprintf("oc get %s -A -o yaml > %[1]s.yaml", kind)
}

// CommandsFor collects every kind that err names as missing.
func CommandsFor(err error) (commands []string) {
	for _, missing := range Missing(err) {
		commands = append(commands, Command(missing.Kind))
	}
	slices.Sort(commands)
	return slices.Compact(commands)
}

// Missing takes apart the joined errors of several lists.
func Missing(err error) (all []*evidence.MissingError) {
	var joined interface{ Unwrap() []error }
	if errors.As(err, &joined) {
		for _, one := range joined.Unwrap() {
			all = append(all, Missing(one)...)
		}
	} else if missing, ok := errors.AsType[*evidence.MissingError](err); ok {
		all = append(all, missing)
	}
	return all
}
