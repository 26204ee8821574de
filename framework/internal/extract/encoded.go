package extract

import (
	"bytes"
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/ocp-repro/ocp-repro/internal/redact"
)

var (
	// Short runs are mostly words. Long ones may be wrapped.
	base64Run = regexp.MustCompile(`(?:[A-Za-z0-9+/]{60,}\r?\n[ \t]*)+[A-Za-z0-9+/]*={0,2}|[A-Za-z0-9+/]{16,}={0,2}`)
	gzipStart = []byte{0x1f, 0x8b, 8}

	// A manifest in a text, such as a ConfigMap or a patch may have.
	secretKind = regexp.MustCompile(`\bkind\\?"?:\s*\\?["']?Secret\b`)
	secretData = regexp.MustCompile(`\b(?:data|stringData)\\?"?:`)
)

// maskText looks inside what is encoded too, as the files of a MachineConfig are.
func (c credentials) maskText(text string) string {
	if secretKind.MatchString(text) && secretData.MatchString(text) {
		return redact.Mask
	}
	text = base64Run.ReplaceAllStringFunc(text, func(run string) string {
		decoded, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(run), ""), "="))
		if bytes.HasPrefix(decoded, gzipStart) || utf8.Valid(decoded) && c.hasCredential(string(decoded)) {
			return base64.StdEncoding.EncodeToString([]byte(redact.Mask))
		}
		return run
	})
	if unescaped, err := url.PathUnescape(text); err == nil && unescaped != text && c.hasCredential(unescaped) {
		return redact.Mask
	}
	return redact.Text(c.copies.Replace(text))
}

func (c credentials) hasCredential(text string) bool { return c.maskText(text) != text }
