// Package redact keeps credentials out of what a run publishes. It knows them in two ways:
// by their shape or the name beside them, and by value once the process has read them.
package redact

import (
	"regexp"
	"slices"
	"strings"
)

// Mask stands where a credential was.
const Mask = "REDACTED"

// secretName matches the end of a name whose value is a credential. A bare "secret" is not one: it names a Secret.
const secretName = `(?:passw(?:or)?d|passphrase|token|(?:api|access|account|private|secret)[-_]?key(?:[-_]?id)?|` +
	`client[-_]?secret|key-data|\bauth|signature|\bsig)`

// ownShapes show a credential by itself. The only group of each shape is the credential. One of a shape's clues is in
// every text that it matches, so that most texts are passed over after a few substring searches.
var ownShapes = []struct {
	shape *regexp.Regexp
	clues []string
}{
	{
		regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|$)`),
		[]string{"private key"},
	},
	{regexp.MustCompile(`://([^\s/?#"']+)@`), []string{"@"}},
	{
		regexp.MustCompile(`(?i)(?:\bbearer|authorization["':= ]+basic) +([\w.~+/=-]{8,})`),
		[]string{"bearer ", "basic "},
	},
	{
		regexp.MustCompile(`(eyJ[\w-]{8,}\.[\w-]+\.[\w-]*|sha256~[\w-]{20,}|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b)`),
		[]string{"eyj", "sha256~", "akia", "asia"},
	},
}

// namedShapes show one by the name before it.
var namedShapes = []*regexp.Regexp{
	// JSON, also inside a JSON string
	regexp.MustCompile(`(?i)` + secretName + `"\s*:\s*"((?:[^"\\]|\\.)+)"`),
	regexp.MustCompile(`(?i)` + secretName + `\\"\s*:\s*\\"([^"\\]+)`),
	// flags, variables, queries and INI files
	regexp.MustCompile(`(?i)` + secretName + `[ \t]*[=:][ \t]*"([^"\n]+)"`),
	regexp.MustCompile(`(?i)` + secretName + `[ \t]*[=:][ \t]*'([^'\n]+)'`),
	regexp.MustCompile(`(?i)` + secretName + `[ \t]*=[ \t]*([^\s"'&]+)`),
	regexp.MustCompile(`(?i)--[\w-]*` + secretName + ` +([^\s-]\S*)`),
	// YAML. In a sentence, as in "ExpiredToken: the token has expired", only a word with a digit is taken for a
	// credential.
	regexp.MustCompile(`(?im)^[ \t-]*[\w.-]*` + secretName + `:[ \t]+([^\s"']\S*)[ \t\r]*$`),
	regexp.MustCompile(`(?i)` + secretName + `:[ \t]*([\w.~+/=-]*\d[\w.~+/=-]{5,}|[\w.~+/=-]{5,}\d[\w.~+/=-]*)`),
}

// nameEndings has the last letters of everything that secretName matches.
var nameEndings = []string{"passwd", "password", "passphrase", "token", "key", "id", "secret", "key-data", "auth",
	"signature", "sig"}

// longestName is more than secretName matches, with the character before it.
const longestName = 24

// namesValue is true of every text that one of namedShapes matches, and far quicker to tell.
func namesValue(lower string) bool {
	for end := range len(lower) {
		if strings.IndexByte("\"\\=: \t", lower[end]) < 0 {
			continue
		}
		name := lower[max(0, end-longestName):end]
		if slices.ContainsFunc(nameEndings, func(ending string) bool { return strings.HasSuffix(name, ending) }) &&
			holdsSecret(name) {
			return true
		}
	}
	return false
}

// Text masks every credential in text.
func Text(text string) string {
	// Words come last: with the password "password" masked, nothing would mark the value after that word.
	return known.maskWords(replaceShapes(known.maskLong(text), func(string) string { return Mask }))
}

func replaceShapes(text string, replace func(credential string) string) string {
	lower := strings.ToLower(text)
	var shapes []*regexp.Regexp
	for _, own := range ownShapes {
		if slices.ContainsFunc(own.clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
			shapes = append(shapes, own.shape)
		}
	}
	if namesValue(lower) {
		shapes = append(shapes, namedShapes...)
	}
	return replaceEach(shapes, text, replace)
}

func replaceEach(shapes []*regexp.Regexp, text string, replace func(credential string) string) string {
	for _, shape := range shapes {
		for _, at := range slices.Backward(shape.FindAllStringSubmatchIndex(text, -1)) {
			if found := text[at[2]:at[3]]; !isStatus(found) {
				text = text[:at[2]] + replace(found) + text[at[3]:]
			}
		}
	}
	return text
}

// isStatus spares a condition such as ValidToken=False.
func isStatus(value string) bool {
	return slices.Contains([]string{"true", "false", "unknown"}, strings.ToLower(strings.TrimRight(value, ".,;:)")))
}
