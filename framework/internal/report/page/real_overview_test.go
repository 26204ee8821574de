package page

import (
	"fmt"
	"strings"
	"testing"
)

// cellAt selects a bug's first cell in the column 4.minor.
func cellAt(bug string, minor int) string {
	return fmt.Sprintf(`[data-bug=%s] [data-column="4.%d"] .cell`, bug, minor)
}

func checkEachVersionHasItsColumn(t *testing.T, b *browser) {
	equal(t, b.texts(".component h2"), []string{"agent-provider", "autoscaler-operator", "ingress-operator", "hive"})
	equal(t, b.texts(".component:has([data-bug=backup-misses-machines]) .release"),
		[]string{"4.18", "4.19", "4.20", "4.21", "4.22"})
	// MCE 2.17 ran after 2.11, in the same lab.
	contains(t, b.texts(cellAt("backup-misses-machines", 21))[0], "REGRESSION", "2.11")
	contains(t, b.texts(cellAt("backup-misses-machines", 22))[0], "not reproduced", "2.17")
	equal(t, b.texts(".change b"), []string{"degraded-on-a-blip report", "load-balancer-status-panic report"})
}

func checkReleasedResultsAreFiledByVersion(t *testing.T, b *browser) {
	equal(t, b.texts(".release"), []string{"MCE 2.11", "MCE 2.17"})
	equal(t, b.texts(".news li a"), []string{"backup-misses-machines report on MCE 2.11"})
	equal(t, b.texts(".change"), nil)
}

func checkTotals(t *testing.T, b *browser) {
	equal(t, b.texts(".totals"), []string{
		"28 results of real builds ✕4 regression ?1 inconclusive ●12 reproduced, known ✓11 not reproduced ",
		"1 rehearsal ●1 reproduced, known ", "1 case skipped",
	})
	equal(t, []int{len(b.texts(".cell"))}, []int{28 + 1 + 1})
	skipped := b.texts("[data-bug=syncset-version-deletes]")[0] + b.spoken(".cell.quiet")
	if strings.Contains(skipped, "real") {
		t.Errorf("a skipped case reads %q", skipped)
	}
}

// Both of the autoscaler operator's bugs were interrupted on 4.19, and one was run again.
func checkOnlyOpenDoubtsNeedAttention(t *testing.T, b *browser) {
	equal(t, b.texts(".news li:has(.unsure) a"), []string{"inspect-omits-machines report on 4.19"})
	contains(t, b.texts(cellAt("degraded-on-a-blip", 19))[0], "reproducedknown")
	text := b.texts("main")[0]
	openResult(b, ".cell.unsure")
	if text += b.texts(".opened")[0]; strings.Contains(strings.ToLower(text), "infrastructure") {
		t.Error("the page has a second word for inconclusive")
	}
	goBack(b)
}

func checkEachNewsHasALine(t *testing.T, b *browser) {
	equal(t, b.shown(".news li:has(.alarm) a"), []string{
		"backup-misses-machines report on 4.21", "degraded-on-a-blip report on 4.21",
		"degraded-on-a-blip report on 4.22", "load-balancer-status-panic report on 4.22",
	})
	equal(t, eval[[]string](b, `$$(".news li").filter(li => li.offsetHeight > 30).map(li => li.textContent)`), nil)
	contains(t, strings.Join(b.texts(".cause"), "\n")+"\n",
		"panicked: runtime error: invalid memory address or nil pointer dereference; "+
			"expected: the component keeps running\n")
}

func checkSchemes(t *testing.T, b *browser) {
	checkNothingOverflows(t, b)
	checkColours(t, b)
	eval[bool](b, `scrollTo(0, 0); true`)
	b.screenshot("light")
	b.scheme("dark")
	b.screenshot("dark")
	b.scheme("light")
}

func hrefs(b *browser, selector string) []string {
	return eval[[]string](b, `$$(%q).map(node => node.textContent + " " + node.href)`, selector)
}

func checkLinks(t *testing.T, b *browser) {
	const jira, upstream = "https://issues.redhat.com/browse/", "https://github.com/openshift/cluster-ingress-operator/"
	want := []string{
		"OCPBUGS-61508 " + jira + "OCPBUGS-61508",
		"fix #1290 " + upstream + "pull/1290",
		"spec https://github.com/ocp-repro/ocp-repro/tree/HEAD/reproducers/ingress-operator/conditions-metric-missing",
		"release-4.19 " + upstream + "commit/7ce99b2c11f456e0e6e3cfa80ebf7682466eb0ea",
		"OCPBUGS-65723 " + jira + "OCPBUGS-65723",
		"release-4.20 " + upstream + "commit/21bea5b51e3729694c91343b130da3b0d36da230",
		"OCPBUGS-65664 " + jira + "OCPBUGS-65664",
	}
	equal(t, hrefs(b, "[data-bug=conditions-metric-missing] .links a"), want)
	openResult(b, cellAt("conditions-metric-missing", 18))
	equal(t, hrefs(b, ".opened .links a"), want)
	goBack(b)
}

// checkFilter uses the keyboard alone, until it has the link.
func checkFilter(t *testing.T, b *browser) {
	page := eval[string](b, `location.href`)
	b.tabTo("select")
	b.press("i", 73, "i")
	equal(t, b.shown(".component h2"), []string{"ingress-operator"})
	equal(t, b.shown(".news li a"), []string{"load-balancer-status-panic report on 4.22"})
	b.tabTo("input")
	b.typeIn("ocpbugs-65664") // A backport's key.
	b.tabTo(".filter .copy")
	b.press("Enter", 13, "\r")
	address := page + "#bugs?component=ingress-operator&search=ocpbugs-65664"
	equal(t, []string{eval[string](b, `location.href`), b.pasted()}, []string{address, address})

	filtered := func() {
		t.Helper()
		equal(t, b.shown(".subject b"), []string{"conditions-metric-missing"})
		equal(t, b.shown(".news h2, .news .hidden, .found"), []string{
			"1 of 8 bugs", "Nothing that the filter shows needs attention", "The filter hides 5 lines. Show all bugs",
		})
	}
	filtered()
	b.visit(address)
	b.settle()
	filtered()
	b.screenshot("shown")
	openResult(b, cellAt("conditions-metric-missing", 18))
	b.click(".back")
	filtered()
	b.settle()
	b.click(".hidden a")
	equal(t, b.shown(".found"), []string{"8 bugs"})

	eval[bool](b, `location.hash = "#bugs?component=gone"; true`)
	b.until(`$$(".found")[0].textContent === "0 of 8 bugs" && $$("select")[0].value === "gone"`)
}

func checkTheAddressFollows(t *testing.T, b *browser) {
	job := eval[string](b, `location.href`)
	first := eval[string](b, `$$(%q)[0].href`, cellAt("backup-misses-machines", 20))
	b.visit(first)
	b.settle()
	b.click(".back")
	b.settle()
	equal(t, []string{eval[string](b, `location.href`)}, []string{job + "#bugs"})
	openResult(b, cellAt("degraded-on-a-blip", 20))
	second := job + "#result/20261231-101203-6hfu/degraded-on-a-blip/report/4.20/1"
	b.click(".about .copy")
	equal(t, []string{eval[string](b, `location.href`), b.pasted()}, []string{second, second})
	goBack(b)
	eval[bool](b, `history.back(); true`)
	b.until(`location.href === %q && $$(".opened h2")[0]?.textContent.startsWith("backup")`, first)
}
