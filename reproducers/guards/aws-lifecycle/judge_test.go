package awslifecycle

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestJudge(t *testing.T) {
	denied := errors.New("forbidden")
	for name, c := range map[string]struct {
		change func(*history)
		after  func(*Lifecycle)
		want   verdict.Verdict
		says   string
	}{
		"healthy": {want: verdict.NotReproduced},
		"healthy, on 4.18": {
			change: func(h *history) { h.stream = release.Stream{Major: 4, Minor: 18} }, want: verdict.NotReproduced,
		},
		"a Machine before its payload": {change: func(h *history) {
			h.up[payloadGenerated] = h.up[ignitionReached]
			h.up[firstMachine] = h.up[payloadGenerated] - 60
		}, want: verdict.NotReproduced},
		"a second worker after the version has completed": {change: func(h *history) {
			late := h.up[versionCompleted] + 120
			h.up[machinesReady], h.up[nodesHealthy], h.up[nodePoolReady] = late, late, late
		}, want: verdict.NotReproduced},
		"no components": {
			change: func(h *history) { h.components = nil }, want: verdict.Reproduced,
			says: "there is no ControlPlaneComponent",
		},
		"no guest operator": {
			change: func(h *history) { h.operators = nil }, want: verdict.Reproduced,
			says: "there is no ClusterOperator",
		},
		"a Deployment never available, on 4.19": {change: func(h *history) {
			h.stream = release.Stream{Major: 4, Minor: 19}
			h.components["dns-operator"] = componentTimes{100, never, never}
		}, want: verdict.Reproduced, says: "Deployment dns-operator has Available=False"},
		"a component never rolled out": {
			change: func(h *history) { h.components["etcd"] = componentTimes{100, 200, never} },
			want:   verdict.Reproduced, says: "etcd has RolloutComplete=False",
		},
		"operators that take turns": {change: func(h *history) {
			h.tamperUp = func(now int, _, guest *scene) {
				guest.objects["ClusterOperator/"+
					[]string{"dns", "monitoring"}[now/pollSeconds%2]].condition("Progressing", "True", 0, "")
			}
		}, want: verdict.Reproduced, says: "Progressing=True"},
		"a stale condition": {change: func(h *history) {
			h.tamperUp = func(_ int, hub, _ *scene) { hub.objects["NodePool/p"].SetGeneration(2) }
		}, want: verdict.Reproduced, says: "generation 2"},
		"workers at another version": {change: func(h *history) {
			h.tamperUp = func(_ int, hub, _ *scene) { hub.objects["NodePool/p"].set(0, "4.22.0", "status", "version") }
		}, want: verdict.Reproduced, says: `at version "4.22.0"`},
		"never validated": {
			change: func(h *history) { h.up[validated] = never }, want: verdict.Inconclusive, says: "never accepted",
		},
		"an unreadable guest": {change: func(h *history) {
			h.tamperUp = func(_ int, _, guest *scene) { guest.Fail(evidence.ClusterOperators, denied) }
		}, want: verdict.Inconclusive, says: "forbidden"},

		"a leaked role": {
			change: func(h *history) { h.down["iam-roles-gone"] = never }, want: verdict.Reproduced,
			says: "left in AWS: IAM role c-node-pool",
		},
		"pods that stay": {
			change: func(h *history) { h.down["pods-gone"] = never }, want: verdict.Reproduced,
			says: "pods-gone: Pod c",
		},
		"unreadable pods": {change: func(h *history) {
			h.tamperDown = func(_ int, hub *scene, _ []aws.Status) { hub.Fail(evidence.Pods, denied) }
		}, want: verdict.Inconclusive, says: "forbidden"},
		"expired credentials": {change: func(h *history) {
			h.tamperDown = func(_ int, _ *scene, cloud []aws.Status) {
				cloud[0].Presence, cloud[0].Detail = aws.Unknown, "ExpiredToken"
			}
		}, want: verdict.Inconclusive, says: "ExpiredToken"},
		"an outage of AWS is no reversal": {change: func(h *history) {
			h.tamperDown = func(now int, _ *scene, cloud []aws.Status) {
				if now > 10 && now < 300 {
					cloud[0].Presence = aws.Unknown
				}
			}
		}, want: verdict.NotReproduced},
		"a destroy that was refused": {change: func(h *history) { h.down[vpcGone] = never },
			after: func(l *Lifecycle) { l.Teardown.Failure, l.Teardown.Refused = "AccessDenied", true },
			want:  verdict.Inconclusive, says: "AccessDenied"},
		"an empty leak check": {
			after: func(l *Lifecycle) { l.Teardown.Leaks = aws.LeakReport{} }, want: verdict.Inconclusive,
			says: "nothing to check",
		},
		"no teardown": {
			after: func(l *Lifecycle) { l.Teardown, l.Unwatched = Teardown{}, "why" }, want: verdict.Inconclusive,
			says: "why",
		},

		"within a limit": {
			after: func(l *Lifecycle) { l.Limits = map[string]time.Duration{etcdAvailable: 4 * time.Minute} },
			want:  verdict.NotReproduced,
		},
		"over a limit": {
			after: func(l *Lifecycle) { l.Limits = map[string]time.Duration{etcdAvailable: 3 * time.Minute} },
			want:  verdict.Reproduced, says: "etcd-available took 4m0s, over its limit of 3m0s",
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := healthy()
			if c.change != nil {
				c.change(&h)
			}
			l := h.play()
			if c.after != nil {
				c.after(&l)
			}
			NewWithT(t).Expect(Judge(l)).
				To(And(HaveField("Verdict", c.want), HaveField("Reason", ContainSubstring(c.says))))
		})
	}
}

// everyReversalFails moves the first gate of each required pair to well after the second, and then to just after it.
func everyReversalFails(t *testing.T, fresh func() history) {
	unchanged := fresh().play()
	for _, chain := range slices.Concat(startupOrder, teardownOrder) {
		for i, first := range chain {
			for _, second := range chain[i+1:] {
				reason := func(by int) string {
					h, l := fresh(), unchanged
					if _, down := h.down[first]; down {
						h.down[first] = h.down[second] + by
						l.Teardown = h.playTeardown()
					} else {
						h.up[first] = h.up[second] + by
						l.Startup = h.playStartup()
					}
					return Judge(l).Reason
				}
				pair := MatchRegexp(fmt.Sprintf(`%q came \S+ after %q`, first, second))
				NewWithT(t).Expect(reason(60)).To(pair)
				NewWithT(t).Expect(reason(pollSeconds - 1)).NotTo(pair)
			}
		}
	}
}

func TestEveryRequiredPairCanBeReversed(t *testing.T) { everyReversalFails(t, healthy) }

func TestTheEarliestTransitionIsKept(t *testing.T) {
	h := healthy()
	h.up[controlPlaneAvailable], h.up[etcdAvailable], h.up[apiServerAvailable] = 237, 45, 66
	h.up[controlPlaneCreated] = 1
	h.tamperUp = func(_ int, hub, _ *scene) {
		hub.objects["HostedControlPlane/c"].condition("Available", "True", 252, "")
	}
	NewWithT(t).Expect(h.play().Startup.Gates.Find(controlPlaneAvailable)).
		To(And(HaveField("At", BeTemporally("==", at(237))), HaveField("Approximate", false)))
}

func TestWaitsAreExplainedWhenSeen(t *testing.T) {
	g := NewWithT(t)
	explained := func(identityMessage string) string {
		h := healthy()
		h.operators["monitoring"], h.up["guest-version-completed"], h.up[versionCompleted] = 1000, 1010, 1020
		h.tamperUp = func(now int, hub, guest *scene) {
			if now < h.up[identityValid] {
				hub.objects["HostedControlPlane/c"].condition("ValidAWSIdentityProvider", "Unknown", 0, identityMessage)
				guest.put(evidence.ClusterOperators, "monitoring", 0).
					condition("Degraded", "True", 0, `roles.rbac.authorization.k8s.io "edit" not found`)
			}
		}
		h.tamperDown = func(_ int, _ *scene, cloud []aws.Status) { cloud[8].Detail = "deleting" }
		finding := Judge(h.play())
		g.Expect(finding.Verdict).To(Equal(verdict.NotReproduced))
		return fmt.Sprint(finding.Tables)
	}
	g.Expect(explained("Cannot validate AWS identity provider while KubeAPIServer is not available")).
		To(And(ContainSubstring("Harmless: the check ran"), ContainSubstring("Harmless: it started before its RBAC"),
			ContainSubstring("Progress, not a leak")))
	g.Expect(explained("AWS EC2 client is not available")).To(ContainSubstring("Not the usual wait"))
	g.Expect(Judge(healthy().play()).Tables).NotTo(ContainElement(HaveField("Title", "Waits")))
}

func TestAnInventoryMustCoverEveryGate(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Unwatchable(aws.Inventory{Resources: recorded})).To(Succeed())
	g.Expect(Unwatchable(aws.Inventory{Resources: recorded[1:]})).To(MatchError(ContainSubstring(instancesGone)))
	g.Expect(Unwatchable(aws.Inventory{Resources: recorded, Gaps: []aws.Gap{{Kind: aws.Bucket, Cause: "denied"}}})).
		To(MatchError(ContainSubstring("denied")))
}

func TestAGuardThatHoldsSaysWhichTimesWereEnforced(t *testing.T) {
	g, h := NewWithT(t), healthy()
	l := h.play()
	g.Expect(Judge(l).Actual).To(HaveSuffix("no gate's time was enforced, as aws.limits names none"))
	l.Limits = map[string]time.Duration{etcdAvailable: time.Hour}
	g.Expect(Judge(l).Actual).To(HaveSuffix("times were enforced only for " + etcdAvailable))
}

func TestLimitsAreChecked(t *testing.T) {
	g := NewWithT(t)
	g.Expect(ParseLimits(map[string]string{nodePoolReady: "8m", vpcGone: "90s"})).
		To(HaveKeyWithValue(nodePoolReady, 8*time.Minute))
	g.Expect(ParseLimits(map[string]string{"ready": "8m"})).Error().To(MatchError(ContainSubstring(nodePoolReady)))
	g.Expect(ParseLimits(map[string]string{nodePoolReady: "8"})).
		Error().
		To(MatchError(ContainSubstring("not a duration")))
}
