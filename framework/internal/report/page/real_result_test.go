package page

import (
	"strings"
	"testing"
)

func checkTheStory(t *testing.T, b *browser) {
	openResult(b, cellAt("load-balancer-status-panic", 18))
	equal(t, b.texts(".judged code"), []string{"Deployment openshift-ingress/router-shard"})
	equal(t, b.texts(".story .role"), []string{"Start ", "Trigger 2 s", "Expected from 2.6 s"})
	equal(t, b.texts(".story .text"),
		[]string{"removing the load balancer from its status, and adding a replica", "the component keeps running"})
	equal(t, b.shown(".is-trigger :is(.request, .fields li)"),
		[]string{"update Deployment openshift-ingress/router-shard", "spec.replicas 1 → 2"})
	contains(t, b.texts(".is-start")[0], "create Deployment", "and 123 more fields")
	equal(t, b.texts(".story .badge"), []string{"✕ not met"})
	equal(t, b.texts(".left-out"), []string{"Other writes (25) are in the evidence, in story.txt."})
	equal(t, b.texts(".opened .bar"), nil)
	goBack(b)

	openResult(b, cellAt("paused-cluster-loses-deployment", 18))
	equal(t, b.texts(".story .badge"), []string{"✓ met", "✓ holds"})
	b.screenshot("controls")
	goBack(b)
}

// openWhole opens the whole story by keyboard.
func openWhole(b *browser) {
	b.t.Helper()
	eval[bool](b, `$$(".opened .whole > summary")[0].focus(); true`)
	b.press("Enter", 13, "\r")
	b.until(`$$(".whole .story").length`)
	b.settle()
}

func checkTheWholeStory(t *testing.T, b *browser) {
	openResult(b, "[data-bug=etcd-failure-stays] .cell")
	equal(t, b.texts(".opened h2"), []string{"etcd-failure-stays report on hypershift-operator 2bc077f7 on 4.20"})
	equal(t, b.shown(".opened .is-start summary"), []string{"6 writes before the first step"})
	contains(t, b.shown(".opened .refused")[0], "Refused with 409: Operation cannot be fulfilled")
	b.click(".opened .is-trigger summary")
	b.until(`$$(".opened .writes pre")[0]?.textContent.includes("has been modified")`)
	b.screenshot("part")
	openWhole(b)
	contains(t, strings.Join(b.shown(".whole :is(.request, .fields li, summary)"), "\n"),
		"update status of HostedCluster repro-d2e2af7b/demo × 2\n", "110 more fields",
		"create Secret repro-d2e2af7b-demo/pull-secret\ndata[.dockerconfigjson] (hidden)\n",
		"spec.fips none → false")
	equal(t, b.texts(".whole .story .badge"), []string{"✕ not met"})
	b.resize(360)
	checkNothingOverflows(t, b)
	checkColours(t, b)
	b.scheme("dark")
	eval[bool](b, `$$(".opened .is-trigger")[0].scrollIntoView(); true`)
	b.screenshot("narrow")
	b.scheme("light")
}

func checkAReleasedResultsStory(t *testing.T, b *browser) {
	openResult(b, ".cell.alarm")
	equal(t, b.texts(".story .role b"), []string{"Step", "Expected"})
	equal(t, b.texts(".story .badge"), []string{"✕ not met"})
	equal(t, b.texts(".request")[1:3], []string{"patch agentclusters demo", "patch status of agentclusters demo"})
	contains(t, b.texts(".left-out")[0], "recorded no fields")
	equal(t, b.texts(".opened :is(figure, .whole, .not-whole)"), nil)
	b.screenshot("released")
	goBack(b)
}

func checkCauseAndActual(t *testing.T, b *browser) {
	openResult(b, cellAt("degraded-on-a-blip", 21))
	equal(t, b.texts(".reason"),
		[]string{"The operator reports Degraded at the first check of the Machine API that fails."})
	contains(t, b.texts(".actual")[0], "ClusterOperator cluster-autoscaler: Degraded is True", "and should be False")
	b.screenshot("regression")
	goBack(b)

	openResult(b, cellAt("load-balancer-status-panic", 22))
	contains(t, b.shown(".reason")[0], "The operator never restores the load balancer")
	equal(t, b.shown(".why pre"), nil)
	b.click(".why summary")
	contains(t, strings.Join(b.shown(".why pre"), ""), "Observed a panic")
	goBack(b)
}

func checkBuildsAreNamed(t *testing.T, b *browser) {
	const commit = "5b9024f5216af25fa929d5edbd658e966eecd409"
	equal(t, b.texts(cellAt("backup-misses-machines", 19)+" .tested"), []string{"real, release-ocm-2.14 2.9 5b9024f52"})
	equal(t, b.texts(cellAt("backup-misses-machines", 20)+" .tested"), []string{"real, 2.10 sha256:51ecda39"})
	openResult(b, cellAt("backup-misses-machines", 19))
	contains(t, b.texts(".opened dl")[0], "agent-provider release-ocm-2.14 · 2.9 · "+commit)
	equal(t, hrefs(b, ".opened dl a"),
		[]string{commit + " https://github.com/openshift/cluster-api-provider-agent/commit/" + commit})
	goBack(b)
}

func checkNarrow(t *testing.T, b *browser) {
	b.resize(360)
	checkNothingOverflows(t, b)
	eval[bool](b, `$$("h1")[0].scrollIntoView(); true`)
	b.screenshot("top")
	openResult(b, "[data-bug=router-eviction] .cell")
	checkNothingOverflows(t, b)
	checkLabelsAreWhole(t, b)
	equal(t, b.texts(".story .role b"), []string{"Step", "Trigger", "Expected"})
	b.scheme("dark")
	b.screenshot("story")
	eval[bool](b, `$$("figure")[0].scrollIntoView(); true`)
	b.screenshot("chart")
}

// checkLabelsAreWhole wants each label inside its chart. A bar may be too short for its own, which the legend then has.
func checkLabelsAreWhole(t *testing.T, b *browser) {
	t.Helper()
	if len(b.shown(".opened .lane")) == 0 {
		t.Fatal("the result has no chart")
	}
	equal(t, eval[[]string](b, `$$(".opened :is(.lane, .ruler span, .at, .final, .legend span)").filter(node => {
		const box = node.getBoundingClientRect(), chart = node.closest("figure").getBoundingClientRect();
		return box.width && (node.scrollWidth > node.clientWidth + 1 || box.left < chart.left - 1 ||
			box.right > chart.right + 1);
	}).map(node => node.textContent)`), nil)
	equal(t, eval[[]string](b, `$$(".opened .bar").filter(bar =>
		!bar.closest("figure").querySelector(".legend").textContent.includes(bar.textContent))
		.map(bar => bar.textContent)`), nil)
}
