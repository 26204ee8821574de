package awslifecycle

import (
	"encoding/csv"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// The gate for each row of the recorded tables, in their order.
var (
	startupRows = []string{
		clusterCreated, validated, controlPlaneCreated, "awscluster-created", "capi-cluster-created",
		"operators-deployed", "operators-available", "infrastructure-ready", etcdAvailable, "feature-gates-generated",
		apiServerAvailable, "kubeconfig-published", controlPlaneAvailable, "cluster-available",
		"control-plane-rolled-out", "nodepool-created", payloadGenerated, "machinedeployment-created", firstMachine,
		ignitionReached, machinesReady, nodesHealthy, nodePoolReady, versionCompleted, "guest-version-completed",
		"operators-converged", startupComplete,
	}
	teardownRows = []string{
		deletionRequested, instancesGone, "volumes-gone", machinesGone, "nodepool-gone", controlPlaneGone,
		"guest-load-balancer-gone", "control-plane-load-balancer-gone", "target-groups-gone", "oidc-documents-gone",
		"pods-gone", "components-gone", namespaceGone, "vpc-endpoints-gone", "private-zones-gone", natGone,
		"internet-gateway-gone", "elastic-ips-released", vpcGone, "iam-roles-gone", "instance-profile-gone",
		"oidc-provider-gone", clusterGone, teardownComplete,
	}
)

type row map[string]string

func readRows(t *testing.T, name string) []row {
	data := os.Getenv("REPRO_CONTRACT_DATA")
	if data == "" {
		t.Skip("set REPRO_CONTRACT_DATA to the folder that holds the recorded life cycles")
	}
	file, err := os.Open(filepath.Join(data, "lifecycle", name))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	defer func() { _ = file.Close() }()
	records, err := csv.NewReader(file).ReadAll()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	rows := make([]row, len(records)-1)
	for i, record := range records[1:] {
		rows[i] = row{}
		for column, value := range record {
			rows[i][records[0][column]] = value
		}
	}
	return rows
}

func TestTheReportsClustersReplay(t *testing.T) {
	startup, teardown := readRows(t, "startup.csv"), readRows(t, "teardown.csv")
	components, operators := readRows(t, "components.csv"), readRows(t, "operators.csv")
	for _, cluster := range []string{"hc1", "hc2"} {
		t.Run(cluster, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(startup).To(HaveLen(len(startupRows)))
			g.Expect(teardown).To(HaveLen(len(teardownRows)))
			second := func(r row, column string) int {
				value, err := strconv.Atoi(r[cluster+column+"_seconds"])
				g.Expect(err).NotTo(HaveOccurred())
				return value
			}
			recordedHistory := func() history {
				h := history{
					stream:     release.Stream{Major: 5},
					up:         map[string]int{},
					down:       map[string]int{},
					components: map[string]componentTimes{},
					operators:  map[string]int{},
				}
				for i, r := range startup {
					h.up[startupRows[i]] = second(r, "")
				}
				for i, r := range teardown {
					h.down[teardownRows[i]] = second(r, "")
				}
				for _, r := range components {
					available := second(r, "_first_available")
					h.components[r["component"]] = componentTimes{
						available - second(r, "_creation_to_available"), available, second(r, "_first_rollout"),
					}
				}
				for _, r := range operators {
					h.operators[r["operator"]] = second(r, "")
				}
				// The tables have no row for these gates.
				h.up["security-group-created"] = h.up["machinedeployment-created"]
				h.up[firstNode] = h.up[nodesHealthy]
				h.up[identityValid] = h.up["security-group-created"] - 1
				h.down["capi-cluster-gone"] = h.down[controlPlaneGone]
				h.down["cluster-released"] = h.down[namespaceGone]
				return h
			}

			l := recordedHistory().play()
			g.Expect(Judge(l).Verdict).To(Equal(verdict.NotReproduced))
			expect := func(gates Gates, name string, r row, column string) {
				g.Expect(gates.Find(name)).To(And(HaveField("At", BeTemporally("==", at(second(r, column)))),
					HaveField("Approximate", r["approximate"] == "true")), name)
			}
			for i, r := range startup {
				expect(l.Startup.Gates, startupRows[i], r, "")
			}
			for i, r := range teardown {
				expect(l.Teardown.Gates, teardownRows[i], r, "")
			}
			for _, r := range operators {
				expect(l.Startup.Operators, r["operator"], r, "")
			}
			for _, r := range components {
				expect(l.Startup.Components, r["component"]+componentAvailable, r, "_first_available")
				expect(l.Startup.Components, r["component"]+componentRolledOut, r, "_first_rollout")
				created, available := l.Startup.Components.Find(r["component"]+componentCreated),
					l.Startup.Components.Find(r["component"]+componentAvailable)
				g.Expect(available.At.Sub(created.At).Seconds()).To(BeEquivalentTo(second(r, "_creation_to_available")))
			}
			// Components and operators are most of the work, and have no place in any order.
			everyReversalFails(t, func() history {
				h := recordedHistory()
				maps.DeleteFunc(h.components, func(name string, _ componentTimes) bool {
					return name != "featuregate-generator"
				})
				maps.DeleteFunc(h.operators, func(name string, _ int) bool { return name != "dns" })
				return h
			})
		})
	}
}
