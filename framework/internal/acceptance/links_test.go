package acceptance_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/internal/paths"
)

var (
	localLink     = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading       = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnAnchor = regexp.MustCompile(`[^\w -]`)
)

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(page string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		words := notInAnAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestEachLinkInTheDocsLeadsSomewhere(t *testing.T) {
	t.Parallel()
	for _, pattern := range []string{"*.md", "docs/*.md", "reproducers/*/*/README.md"} {
		pages, err := filepath.Glob(filepath.Join(checkout, pattern))
		NewWithT(t).Expect(pages, err).NotTo(BeEmpty(), pattern)
		for _, page := range pages {
			prose := codeOfPage.ReplaceAllString(readText(t)(page), "")
			for _, link := range localLink.FindAllStringSubmatch(prose, -1) {
				target, anchor := page, link[2]
				if link[1] != "" {
					target = filepath.Join(filepath.Dir(page), link[1])
				}
				if !paths.Exists(target) || anchor != "" && !slices.Contains(anchorsOf(readText(t)(target)), anchor) {
					t.Errorf("%s: %s leads nowhere", page, link[0][1:])
				}
			}
		}
	}
}
