package textfile

import (
	"bytes"
	"fmt"
	"regexp"
)

// unseen is what editors and pasting put into YAML, and the parser's errors do not name.
var unseen = []struct {
	pattern *regexp.Regexp
	cause   string
}{
	{regexp.MustCompile(`(?m)^ *\t`), "is indented with a tab: use spaces"},
	{regexp.MustCompile(`\x{a0}`), "has a non-breaking space: type an ordinary one"},
	{regexp.MustCompile("(?m)^```"), "is a Markdown fence: remove it"},
}

// ExplainYAML adds the likely cause to an error from parsing text.
func ExplainYAML(text []byte, err error) error {
	for _, u := range unseen {
		if at := u.pattern.FindIndex(text); at != nil {
			return fmt.Errorf("%w (line %d %s)", err, 1+bytes.Count(text[:at[0]], []byte("\n")), u.cause)
		}
	}
	return err
}
