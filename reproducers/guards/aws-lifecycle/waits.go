package awslifecycle

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// longWait tells one of the five-minute waits from ordinary progress. Part of such a wait overlaps other work.
const longWait = 3 * time.Minute

var missingRBAC = regexp.MustCompile(`(?i)(role|rolebinding)s?\b.*not found`)

// waits holds the signs of two pauses that look like hangs and end by themselves.
type waits struct {
	identityMessage string
	monitoringFault string
}

func (w *waits) observe(v startupView) {
	for _, controlPlane := range v.controlPlane.items {
		if c := controlPlane.condition("ValidAWSIdentityProvider"); c.Status == metav1.ConditionUnknown {
			w.identityMessage = c.Message
		}
	}
	for _, monitoring := range v.operators.named("monitoring").items {
		for _, c := range monitoring.Status.Conditions {
			if missingRBAC.MatchString(c.Message) {
				w.monitoringFault = c.Message
			}
		}
	}
}

// explainWaits gives a row for each long wait that was seen and has ended.
func (s *Startup) explainWaits() (rows [][]string) {
	waited := func(from, to Gate) (string, bool) {
		gap := to.At.Sub(from.At)
		return gap.Round(time.Second).String(), from.Passed() && to.Passed() && gap >= longWait
	}
	gap, long := waited(s.Gates.Find(apiServerAvailable), s.Gates.Find(identityValid))
	if long && s.waits.identityMessage != "" {
		why := "Harmless: the check ran while the API server was down, and runs again only after five minutes."
		if !strings.Contains(s.waits.identityMessage, "KubeAPIServer") {
			why = fmt.Sprintf("Not the usual wait for the API server: the check said %q.", s.waits.identityMessage)
		}
		rows = append(rows, []string{"AWS identity check, " + gap + " after the API server", why})
	}
	if gap, long := waited(s.Gates.Find(nodePoolReady), s.Operators.Find("monitoring")); long &&
		s.waits.monitoringFault != "" {
		rows = append(rows, []string{"monitoring, " + gap + " after the workers", fmt.Sprintf(
			"Harmless: it started before its RBAC existed (%q) and tries again after five minutes. "+
				"Prometheus/k8s is absent meanwhile.", s.waits.monitoringFault)})
	}
	return rows
}
