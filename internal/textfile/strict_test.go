package textfile_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/internal/textfile"
)

type item struct {
	Name string `yaml:"name"`
	Size int    `yaml:"size"`
}

type list struct {
	Items []item `yaml:"items"`
}

// many repeats a line 50,000 times, with its number in place of N.
func many(line string) string {
	var text strings.Builder
	for n := range 50_000 {
		fmt.Fprintln(&text, strings.ReplaceAll(line, "N", fmt.Sprint(n)))
	}
	return text.String()
}

func TestAnchorsAndEmptyDocumentsAreRead(t *testing.T) {
	const text = "---\n---\nitems: [&a {name: a, size: 1}, {<<: *a, name: b}, {<<: [*a], size: 2}]\n---\n"
	want := []list{{Items: []item{{"a", 1}, {"b", 1}, {"a", 2}}}}
	NewWithT(t).Expect(textfile.DecodeYAML[list]([]byte(text))).To(Equal(want))
}

func TestOnlyTheFirstMistakesAreNamed(t *testing.T) {
	for cause, text := range map[string]string{
		`line 5: unknown key "k4"` + "\nmore errors follow": many("kN: 1"),
		`line 3: unknown key "k0"`:                          "items:\n- <<:\n" + many("    kN: 1"),
		`line 2: "items" is given twice`:                    many("items: []"),
		"line 3: expected a plain value":                    "items:\n- name:\n" + many("    kN: 1"),
		"line 2: expected a list":                           "items:\n" + many("  kN: 1"),
		"line 2: expected lines of the form":                "items:\n" + many("- N"),
		"line 2: cannot unmarshal":                          "items:\n" + many("- size: sN"),
		"contains itself":                                   "items: [&a {<<: *a}]",
	} {
		_, err := textfile.DecodeYAML[list]([]byte(text))
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(cause)))
		NewWithT(t).Expect(len(err.Error())).To(BeNumerically("<", 400), cause)
	}
}

func BenchmarkUnknownKeys(b *testing.B) {
	text := []byte(many("kN: 1"))
	for b.Loop() {
		if _, err := textfile.DecodeYAML[list](text); err == nil {
			b.Fatal("accepted")
		}
	}
}
