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

// ownShapes show a credential by itself. The only group of each shape is the credential.
var ownShapes = []*regexp.Regexp{
	regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|$)`),
	regexp.MustCompile(`://([^\s/?#"']+)@`),
	regexp.MustCompile(`(?i)(?:\bbearer|authorization["':= ]+basic) +([\w.~+/=-]{8,})`),
	regexp.MustCompile(`(eyJ[\w-]{8,}\.[\w-]+\.[\w-]*|sha256~[\w-]{20,}|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b)`),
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

// One of a group's clues is in every text that it matches, so that most texts are passed over after a few substring
// searches.
var groups = []struct {
	shapes []*regexp.Regexp
	clues  []string
}{
	{ownShapes, []string{"private key", "@", "bearer", "authorization", "eyj", "sha256~", "akia", "asia"}},
	{namedShapes, []string{
		"pass", "token", "secret", "auth", "sig", "key-data", "-key", "_key", "apikey", "accesskey", "accountkey",
		"privatekey",
	}},
}

// Text masks every credential in text.
func Text(text string) string {
	// Words come last: with the password "password" masked, nothing would mark the value after that word.
	return known.maskWords(replaceShapes(known.maskLong(text), func(string) string { return Mask }))
}

func replaceShapes(text string, replace func(credential string) string) string {
	lower := strings.ToLower(text)
	for _, group := range groups {
		if !slices.ContainsFunc(group.clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
			continue
		}
		for _, shape := range group.shapes {
			for _, at := range slices.Backward(shape.FindAllStringSubmatchIndex(text, -1)) {
				if found := text[at[2]:at[3]]; !isStatus(found) {
					text = text[:at[2]] + replace(found) + text[at[3]:]
				}
			}
		}
	}
	return text
}

// isStatus spares a condition such as ValidToken=False.
func isStatus(value string) bool {
	return slices.Contains([]string{"true", "false", "unknown"}, strings.ToLower(strings.TrimRight(value, ".,;:)")))
}
