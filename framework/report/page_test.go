package report

import (
	"html"
	"slices"
	"strings"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// inSpyglass frames a page as Prow's HTML lens does: inside a wrapper, with only its double quotes escaped.
func inSpyglass(page string) string {
	return `<!DOCTYPE html><meta charset="utf-8"><iframe width="100%" scrolling="no" sandbox="allow-scripts allow-popups allow-same-origin" ` +
		`onload="this.height = this.contentDocument.getElementById('wrapper').offsetHeight" ` +
		`srcdoc="` + strings.ReplaceAll(`<div id="wrapper">`+page+`</div>`, `"`, "&quot;") + `"></iframe>`
}

func pictured() History {
	cycle := func(available float64) verdict.Result {
		r := result("cycle", "4.21", verdict.NotReproduced, verdict.Fixed)
		r.Guard, r.Timeline = true, []verdict.Span{{Chart: "start-up", Lane: "Available", Label: "soon", From: available, To: available}}
		return r
	}
	latest := everyOutcome()
	latest.Results[0].Timeline = []verdict.Span{{Chart: "Workers", Lane: "a", Label: "3", To: 10}, {Chart: "Workers", Lane: "a", Label: "4", From: 10, To: 40, Symptom: true}}
	latest.Results[0].Gauges = []verdict.Gauge{{Name: "node", Value: 0.528, Limit: 0.5}}
	hostile := &latest.Results[1]
	hostile.Title, hostile.Expected, hostile.Actual, hostile.Reason, hostile.Command, hostile.JobURL = markup, markup, markup, markup, markup, "javascript:top.hit=1"
	hostile.Timeline = []verdict.Span{{Chart: markup, Lane: markup, Label: markup, To: 5}, {Chart: markup, Lane: markup, Label: markup, From: 5, To: 5, Symptom: true}}
	hostile.Tables = []verdict.Table{{Title: markup, Columns: []string{markup}, Rows: [][]string{{markup}}}}
	hostile.Components, hostile.Rehearsal = []verdict.Component{{Name: "ingress-operator", Source: verdict.StandIn}}, true
	latest.Results = append(latest.Results, cycle(240))
	return History{run(1, cycle(120)), latest}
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
			checkOverview(t, b)
			checkMarkupStaysText(t, b)
			checkPictures(t, b)
			checkColours(t, b)

			const earlier = `.more[open] > .result[open] .command`
			equal(t, b.texts(earlier), nil)
			b.click(".history button")
			equal(t, b.texts(earlier), []string{"repro run --focus cycle"})

			requests := slices.DeleteFunc(slices.Clone(b.events), func(event string) bool { return !strings.HasPrefix(event, "Network.requestWillBeSent ") })
			if len(requests) != 1 || slices.ContainsFunc(b.events, func(event string) bool { return strings.HasPrefix(event, "Runtime.exceptionThrown") }) {
				t.Errorf("the page must load nothing but itself, and throw nothing:\n%s", strings.Join(b.events, "\n"))
			}
		})
	}
}

func checkOverview(t *testing.T, b *browser) {
	equal(t, b.texts("main > section:first-of-type .badge"), []string{"✕regression", "★apparently fixed", "?infrastructure"})
	equal(t, b.texts(".matrix .release"), []string{"4.21", "4.22"})
	equal(t, b.texts(".matrix .cell"), []string{"✓holdsas expected", "●reproducedknown", "✕reproduced°REGRESSION",
		"★not reproducedAPPARENTLY FIXED", "?inconclusiveat provision", "–skipped"})
	equal(t, b.texts(".matrix .dot"), []string{"✓", "✓"})
	if eval[bool](b, `const root = $$("html")[0]; root.scrollWidth > root.clientWidth || frames[0] && root.scrollHeight > root.clientHeight + 1 || false`) {
		t.Error("the page overflows its window, and Spyglass's frame cannot scroll")
	}
}

func checkMarkupStaysText(t *testing.T, b *browser) {
	for _, selector := range []string{".subject small", ".expected", ".actual", ".reason", ".command", "figcaption", ".lane", ".bar", ".more summary", ".plain td"} {
		if !slices.Contains(b.texts(selector), markup) {
			t.Errorf("no %s has the message as it was written: %q", selector, b.texts(selector))
		}
	}
	if eval[bool](b, `"hit" in top || $$("img, main script, a").length > 0`) {
		t.Error("a result's text became markup")
	}
}

func checkPictures(t *testing.T, b *browser) {
	share := func(selector string) []int {
		return eval[[]int](b, `$$(%q).map(node => Math.round(100 * node.getBoundingClientRect().width / node.parentNode.clientWidth))`, selector)
	}
	equal(t, share(".step"), []int{25, 75})
	equal(t, share(".fill.symptom"), []int{53})
	equal(t, share(".comparison .gate"), []int{50, 100})
	equal(t, b.texts(".moment"), []string{"✕"})
}

func checkColours(t *testing.T, b *browser) {
	// The worst contrast of any verdict with its background, by WCAG's formula, and whether the page is dark.
	const measure = `const luminance = colour => colour.match(/\d+/g).slice(0, 3).map(v => v / 255).map(v => v <= .04045 ? v / 12.92 : ((v + .055) / 1.055) ** 2.4)
			.reduce((sum, v, i) => sum + v * [.2126, .7152, .0722][i], .05);
		const ratios = $$("body, .cell, .badge").map(node => getComputedStyle(node)).map(style => luminance(style.color) / luminance(style.backgroundColor));
		({Contrast: Math.min(...ratios.map(r => Math.max(r, 1 / r))), Dark: ratios[0] > 1})`
	for _, scheme := range []string{"dark", "light"} {
		b.do("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
		got := eval[struct {
			Contrast float64
			Dark     bool
		}](b, "%s", measure)
		if got.Contrast < 4.5 || got.Dark != (scheme == "dark") {
			t.Errorf("in the %s scheme: %+v", scheme, got)
		}
	}
}
