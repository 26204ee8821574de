package page

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"

	. "github.com/ocp-repro/ocp-repro/framework/internal/report/reporttest"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// inSpyglass frames a page as Prow's HTML lens does: below other lenses, inside a wrapper, with only its double quotes
// escaped, and fitted to its height by a message.
func inSpyglass(page string) string {
	const report = `<script>addEventListener("load", () => {
		const tell = () => parent.postMessage(document.getElementById("wrapper").offsetHeight, "*");
		new MutationObserver(tell).observe(document, {attributes: true, childList: true, subtree: true});
		addEventListener("resize", tell);
		tell();
	})</script>`
	return `<!DOCTYPE html><meta charset="utf-8"><body style="margin: 300px 0">` +
		`<script>onmessage = event => document.querySelector("iframe").height = event.data</script>` +
		`<iframe width="100%" frameborder="0" scrolling="no" sandbox="allow-scripts allow-popups allow-same-origin" ` +
		`srcdoc="` + strings.ReplaceAll(`<div id="wrapper">`+page+`</div>`+report, `"`, "&quot;") + `"></iframe>`
}

func pictured() History {
	cycle := func(available float64) verdict.Result {
		r := Result("cycle", "4.21", verdict.NotReproduced, verdict.Fixed)
		r.Guard, r.Timeline = true, []verdict.Span{
			{Chart: "start-up", Lane: "Available", Label: "soon", From: available, To: available},
		}
		return r
	}
	latest := EveryOutcome()
	latest.Results[0].Timeline = []verdict.Span{
		{Chart: "Workers", Lane: "a", Label: "3", To: 10},
		{Chart: "Workers", Lane: "a", Label: "4", From: 10, To: 40, Symptom: true},
	}
	latest.Results[0].Gauges = []verdict.Gauge{
		{Name: "ip-10-0-143-207.us-east-2.compute.internal", Value: 0.528, Limit: 0.5},
		{Name: "full", Value: 1, Limit: 0.5},
	}
	for i, state := range strings.Fields("unbound binding known installing rebooting added unbinding discovering") {
		latest.Results[0].Timeline = append(latest.Results[0].Timeline,
			verdict.Span{Chart: "Hosts", Lane: "host", Label: state, From: float64(i), To: float64(i + 1)})
	}
	latest.Results[2].Timeline = []verdict.Span{
		{Chart: "Few", Lane: "ready", Label: "2", To: 9}, {Chart: "Few", Lane: "pod", Label: "made", From: 3, To: 3},
		{Chart: "Many", Lane: "ready", Label: "2", To: 30},
	}
	for i := range 36 {
		at := float64(i/6*5) + float64(i%2)/10
		latest.Results[2].Timeline = append(latest.Results[2].Timeline, verdict.Span{Chart: "Many", From: at, To: at,
			Lane: fmt.Sprint("Machine m", i/2%3), Label: []string{"created", "deleted"}[i%2], Symptom: i == 35})
	}
	hostile := &latest.Results[1]
	hostile.Title = Markup
	hostile.Expected = Markup
	hostile.Actual = Markup
	hostile.Reason = Markup
	hostile.Command = Markup
	hostile.JobURL = "javascript:top.hit=1"
	hostile.Timeline = []verdict.Span{
		{Chart: Markup, Lane: Markup, Label: Markup, To: 5},
		{Chart: Markup, Lane: Markup, Label: Markup, From: 5, To: 5, Symptom: true},
	}
	hostile.Story = &verdict.Story{Judged: []string{Markup}, LeftOut: []string{Markup}, Events: []verdict.Event{
		stepOf(verdict.Trigger, Markup),
		{Write: &verdict.Write{
			Verb: Markup, Object: verdict.Object{Kind: Markup}, Code: 422, Refusal: Markup, Log: []string{Markup},
			Fault: Markup, Changes: []verdict.Change{{Field: Markup, From: Markup, To: Markup}},
		}},
	}}
	hostile.Faults = []verdict.Fault{{Kind: Markup}}
	hostile.About = &verdict.About{
		Trackers: []string{"javascript:top.hit=1", Markup}, Repository: "javascript:top.hit=1", Spec: Markup,
		Fix: verdict.Mend{Commit: Markup}, Backports: []verdict.Mend{{Commit: Markup, Branch: Markup}},
	}
	hostile.Tables = []verdict.Table{
		{Title: Markup, Columns: []string{Markup}, Rows: [][]string{{Markup}}},
	}
	hostile.Evidence, hostile.Setup = "../outside", []string{Markup}
	hostile.Components, hostile.Rehearsal = []verdict.Component{
		{Name: "ingress-operator", Source: verdict.StandIn},
	}, true
	latest.Results = append(latest.Results, cycle(240))
	return History{Run(1, cycle(120)), latest}
}

func page(t *testing.T) string {
	data, err := pictured().Page()
	must(t, err)
	return string(data)
}

func TestPageHasNoEntityToDecode(t *testing.T) {
	if text := page(t); html.UnescapeString(text) != text {
		t.Error("the page changes when its entities are decoded")
	}
}

func TestPageInChromium(t *testing.T) {
	b := openBrowser(t)
	b.show(inSpyglass("<p>" + html.EscapeString("<b>x</b>")))
	if len(b.texts("b")) != 1 {
		t.Fatal("the frame does not undo ordinary escaping, as Spyglass's does")
	}
	for name, document := range map[string]string{"alone": page(t), "in Spyglass": inSpyglass(page(t))} {
		t.Run(name, func(t *testing.T) {
			b.t = t
			b.show(document)
			b.settle()
			checkOverview(t, b)
			checkColours(t, b)
			equal(t, shares(b, ".comparison .gate"), []int{50, 100})
			openResult(b, ".cell.alarm")
			checkMarkupStaysText(t, b)
			goBack(b)
			openResult(b, ".cell.bug")
			checkPictures(t, b)
			goBack(b)
			openResult(b, ".cell.fresh")
			checkStepsWithMoments(t, b)

			requests := slices.DeleteFunc(slices.Clone(b.events),
				func(event string) bool { return !strings.HasPrefix(event, "Network.requestWillBeSent ") })
			if len(requests) != 1 || slices.ContainsFunc(b.events,
				func(event string) bool { return strings.HasPrefix(event, "Runtime.exceptionThrown") }) {
				t.Errorf("the page must load nothing but itself, and throw nothing:\n%s", strings.Join(b.events, "\n"))
			}
		})
	}
}

func openResult(b *browser, selector string) {
	b.t.Helper()
	b.click(selector)
	b.until(`$$(".opened .result").length`)
	b.settle()
}

// goBack presses the browser's Back button.
func goBack(b *browser) {
	b.t.Helper()
	eval[bool](b, `history.back(); true`)
	b.until(`$$(".matrix")[0].offsetParent && !$$(".opened .result").length`)
	b.settle()
}

func checkOverview(t *testing.T, b *browser) {
	equal(t, b.texts(".news li .badge"), []string{"✕regression", "★apparently fixed", "?inconclusive"})
	equal(t, b.texts(".totals .badge"),
		[]string{"★1 apparently fixed", "?1 inconclusive", "●1 reproduced, known", "✓1 holds", "✕1 regression"})
	equal(t, b.texts(".matrix .release"), []string{"4.21", "4.22"})
	equal(t, b.texts(".matrix .cell"), []string{
		"–skipped",
		"✕reproducedREGRESSION · with 1 faultrehearsal",
		"✓holdsas expectedreal",
		"★not reproducedAPPARENTLY FIXEDreal",
		"●reproducedknownreal",
		"?inconclusiveat provisionreal",
	})
	equal(t, b.texts(".matrix .dot"), []string{"✓", "✓"})
	checkNothingOverflows(t, b)
}

func checkNothingOverflows(t *testing.T, b *browser) {
	t.Helper()
	equal(t, eval[[]string](b, `$$("html, .panel, .matrix, .matrix td, .cell")
		.filter(node => node.scrollWidth > node.clientWidth + 1).slice(0, 3)
			.map(node => node.tagName + "." + node.className)`), nil)
	if eval[bool](b, `const root = $$("html")[0]; !!frames[0] && root.scrollHeight > root.clientHeight + 1`) {
		t.Error("the page is higher than Spyglass's frame, which cannot scroll")
	}
}

func checkMarkupStaysText(t *testing.T, b *browser) {
	b.click(".opened .writes summary")
	b.until(`$$(".writes pre").length`)
	for _, selector := range []string{".subject small", ".title", ".text", ".actual", ".reason", ".command",
		"figcaption", ".lane", ".bar", ".more summary", ".plain td", "dd", ".request b", ".request code",
		".is-trigger .text", ".refusal", ".field", ".value code", ".writes pre", ".judged code", ".left-out"} {
		if !slices.Contains(b.texts(selector), Markup) {
			t.Errorf("no %s has the message as it was written: %q", selector, b.texts(selector))
		}
	}
	if eval[bool](b, `"hit" in top || $$("img, main script, a:not([href*='#'])").length > 0`) {
		t.Error("a result's text became markup or a link")
	}
}

// shares gives the width of each element, in percent of its parent's.
func shares(b *browser, selector string) []int {
	return eval[[]int](b, `$$(%q)
		.map(node => Math.round(100 * node.getBoundingClientRect().width / node.parentNode.clientWidth))`, selector)
}

func checkPictures(t *testing.T, b *browser) {
	equal(t, shares(b, ".step"), []int{25, 75})
	equal(t, shares(b, ".fill.symptom"), []int{53, 100})
	colours := eval[[]string](b, `[...new Set($$(".bar").map(node => getComputedStyle(node).backgroundColor))]`)
	if len(colours) != 8 {
		t.Errorf("eight states have the colours %q", colours)
	}
	b.screenshot("pictures")
	b.resize(360)
	checkLabelsAreWhole(t, b)
	eval[bool](b, `$$(".opened figure")[0].scrollIntoView(); true`)
	b.screenshot("narrow-pictures")
	b.resize(1200)
}

func checkStepsWithMoments(t *testing.T, b *browser) {
	equal(t, []int{len(b.texts(".opened .gate")), len(b.texts(".step")), len(b.texts(".moment"))}, []int{0, 2, 37})
	equal(t, b.texts("figure:last-child .legend span")[:3], []string{"✕deleted", "◆created", "○deleted"})
	if eval[bool](b, `const boxes = $$(".moment").map(node => node.getBoundingClientRect());
		boxes.some((a, i) => boxes.slice(i + 1).some(o => Math.abs(a.x - o.x) < 8 && Math.abs(a.y - o.y) < 8))`) {
		t.Error("one moment covers another")
	}
	b.screenshot("moments")
}

func checkColours(t *testing.T, b *browser) {
	// The worst contrast of any verdict with its background, by WCAG's formula, and whether the page is dark.
	const measure = `const luminance = colour => colour.match(/\d+/g).slice(0, 3).map(v => v / 255)
		.map(v => v <= .04045 ? v / 12.92 : ((v + .055) / 1.055) ** 2.4)
			.reduce((sum, v, i) => sum + v * [.2126, .7152, .0722][i], .05);
		const ratios = $$("body, .cell, .badge, .dot").map(node => getComputedStyle(node))
			.map(style => luminance(style.color) / luminance(style.backgroundColor));
		({Contrast: Math.min(...ratios.map(r => Math.max(r, 1 / r))), Dark: ratios[0] > 1})`
	for _, scheme := range []string{"dark", "light"} {
		b.scheme(scheme)
		got := eval[struct {
			Contrast float64
			Dark     bool
		}](b, "%s", measure)
		if got.Contrast < 4.5 || got.Dark != (scheme == "dark") {
			t.Errorf("in the %s scheme: %+v", scheme, got)
		}
	}
}
