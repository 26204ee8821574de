package report

import (
	"strings"
	"unicode"

	"github.com/ocp-repro/ocp-repro/internal/redact"
)

// Printable masks credentials, and keeps a cluster's text from steering the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, redact.Text(text))
}

// OutputFollows stands between the cause of a failed build and the end of its output.
const OutputFollows = "; its output ends:\n"

// WithoutOutput is the cause alone, for a line of a table.
func WithoutOutput(failure string) string {
	cause, _, _ := strings.Cut(failure, OutputFollows)
	return cause
}
