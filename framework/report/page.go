package report

import (
	"embed"
	"encoding/json"
	"strings"
)

// PageFile is the name of the results page in a run's folder. Spyglass shows files named *-summary.html.
const PageFile = "repro-summary.html"

//go:embed page
var pageParts embed.FS

// Page gives the runs as one self-contained HTML page.
//
// Spyglass decodes the page's entities one extra time, so no escaping of markup would be safe in both places.
// The results travel as JSON instead, which has no <, > or &, and the script inserts them as text.
func (h History) Page() ([]byte, error) {
	data, err := json.Marshal(h.matrix())
	if err != nil {
		return nil, err
	}
	part := func(name string) string {
		content, _ := pageParts.ReadFile("page/" + name)
		return string(content)
	}
	return []byte(strings.NewReplacer(
		"/*style*/", part("style.css"),
		"/*data*/", string(data),
		"/*script*/", part("elements.js")+part("charts.js")+part("result.js")+part("overview.js"),
	).Replace(part("page.html"))), nil
}
